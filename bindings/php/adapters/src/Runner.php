<?php

declare(strict_types=1);

namespace Scope\Adapters;

use Fiber;
use Scope\Adapters\Swoole\Coroutines;

/**
 * A key for state that belongs to the running fiber, or coroutine of Swoole's.
 *
 * @internal
 */
final class Runner
{
    private static ?object $outside = null;

    /** The same, once it is known that Swoole need not be asked. */
    private static ?object $sole = null;

    /** An object that lives as long as that runs, or one for all the code outside them. */
    public static function current(): object
    {
        return Fiber::getCurrent() ?? self::$sole ?? self::outsideFibers();
    }

    private static function outsideFibers(): object
    {
        $outside = self::$outside ??= new \stdClass();
        return Coroutines::arePossible() ? Coroutines::context() ?? $outside : self::$sole = $outside;
    }
}
