<?php

/** @generate-class-entries */

namespace Scope {
    /** From now on, made_in() knows the objects of $class. Those that exist count as the current scope's. */
    function track_objects(string $class): void
    {
    }

    /** The scope in which `new` made $object, or null if that scope is gone or the object is not tracked. */
    function made_in(object $object): ?\Scope
    {
    }
}
