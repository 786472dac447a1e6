<?php

/** @generate-class-entries */

namespace Scope {
    /** Calls $callback with an output stack of its own, and returns what it printed. */
    function capture(\Closure $callback): string
    {
    }
}
