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
     * Only a fiber that has called serve() is suspended, unless $ownsFiber is given. That is told
     * whether the running fiber has, and returns whether the loop may suspend and resume it.
     *
     * @return resource
     */
    function enable_waits(\Closure $watch, ?\Closure $ownsFiber = null)
    {
    }

    /** Resumes each fiber whose call can go on. What one of them throws is thrown from here. */
    function resume_waits(): void
    {
    }
}
