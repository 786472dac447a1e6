<?php

/**
 * The methods that the extension adds to the engine's classes.
 *
 * @generate-function-entries
 */

final class Fiber
{
    /** The scope that this fiber was constructed in. Absent under scope.fiber_capture=start. */
    public function getScope(): Scope
    {
    }
}

final class Generator
{
    /**
     * The scope that this generator was created in.
     *
     * @implementation-alias Fiber::getScope
     */
    public function getScope(): Scope
    {
    }
}
