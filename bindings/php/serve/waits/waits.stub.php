<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * Lets the blocking calls of instances' requests suspend their fibers. Call it once.
     *
     * While calls are waiting, the loop must watch the stream that this returns, and call
     * resume_waits() whenever it is readable. $watch gets true when that is to begin and false when
     * it is to end, and runs in the root scope.
     *
     * By default only a fiber that has called serve() is suspended, and its holder can still drop
     * it. $ownsFiber is told whether the running fiber has. It returns true if the fiber is
     * the loop's, which a waiting call keeps alive; false if it must block; or null for the default.
     *
     * @return resource
     */
    function enable_waits(\Closure $watch, ?\Closure $ownsFiber = null)
    {
    }

    /**
     * Has resume_waits() call $listener whenever the kernel has something to read from $socket; null ends that.
     * Returns false if it cannot be watched, as before enable_waits(), or for null if it was not.
     *
     * @param resource $socket
     */
    function watch_socket($socket, ?\Closure $listener): bool
    {
    }

    /** Resumes each fiber whose call can go on. What one of them throws is thrown from here. */
    function resume_waits(): void
    {
    }
}
