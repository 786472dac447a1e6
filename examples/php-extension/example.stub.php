<?php

/** @generate-class-entries */

namespace ScopeExample;

/** Adds one to the current scope's counter, and returns it. */
function increment(): int
{
}

/** Returns the current request's tag, after setting it unless $value is null. */
function request_tag(mixed $value = null): mixed
{
}

/**
 * A coroutine with a C stack of its own that is not a Fiber.
 *
 * @strict-properties
 * @not-serializable
 */
final class Coroutine
{
    public function __construct(\Closure $body)
    {
    }

    /** Runs the body until it pauses or ends. */
    public function resume(): void
    {
    }

    public static function pause(): void
    {
    }
}

/**
 * A callback for later, with no stack of its own. It runs in the scope that constructed it.
 *
 * @strict-properties
 * @not-serializable
 */
final class Task
{
    public function __construct(\Closure $callback)
    {
    }

    public function run(): mixed
    {
    }
}
