<?php

/** @generate-class-entries */

namespace Scope {
    /** Whether this worker must finish its requests and exit. serve() then throws an Error. */
    function is_retiring(): bool
    {
    }

    /** $listener is called once, in the root scope, with the reason to retire. It cannot suspend. */
    function on_retire(\Closure $listener): void
    {
    }

    /**
     * For event loops. $listener is called in the root scope with a request's Scope and its handler's
     * Fiber, or null, when the request is stopped while that handler waits. It cannot suspend.
     */
    function on_stop(\Closure $listener): void
    {
    }
}
