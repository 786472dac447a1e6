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
    /** Without Swoole, what current() has returned and always will. Reading it spares the call. */
    public static ?object $sole = null;

    private static ?object $outside = null;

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

    /** An object that lives as long as the running coroutine, or one for all the code outside them. */
    public static function current(): object
    {
        $outside = self::$outside ??= new \stdClass();
        // Swoole would warn in a destructor that runs as the coroutine ends.
        return self::arePossible() ? @\Swoole\Coroutine::getContext() ?? $outside : self::$sole = $outside;
    }

    private static function carry(callable $callback): Closure
    {
        foreach (Callback::$carriers as $carry) {
            $callback = $carry($callback);
        }
        return $callback(...);
    }
}
