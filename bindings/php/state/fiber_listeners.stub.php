<?php

/** @generate-class-entries */

namespace Scope {
    /** From now on, the code that constructs a Fiber passes it to $listener. */
    function on_fiber(\Closure $listener): void
    {
    }
}
