<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Closure;
use Scope\Adapters\Loop\Callback;
use Scope\SwooleCallback;

/**
 * Lets the adapters treat Swoole's coroutines and timers as they do fibers and loop callbacks.
 *
 * @internal
 */
final class Coroutines
{
    public static function install(): void
    {
        if (class_exists(SwooleCallback::class, false)) {
            SwooleCallback::$carrier = self::carry(...);
        }
    }

    public static function arePossible(): bool
    {
        return \function_exists('swoole_coroutine_create');
    }

    /** Null outside coroutines. */
    public static function context(): ?object
    {
        // Swoole would warn in a destructor that runs as the coroutine ends.
        return @\Swoole\Coroutine::getContext();
    }

    private static function carry(callable $callback): Closure
    {
        foreach (Callback::$carriers as $carry) {
            $callback = $carry($callback);
        }
        return $callback(...);
    }
}
