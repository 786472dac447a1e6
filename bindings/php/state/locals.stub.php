<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * A map that the current scope owns, so that a value in it may refer to the scope.
     *
     * @return \WeakMap<object, mixed>
     */
    function locals(): \WeakMap
    {
    }

    /** Calls $callback in the current scope when nothing refers to that any more. The root never ends. */
    function on_end(\Closure $callback): void
    {
    }
}
