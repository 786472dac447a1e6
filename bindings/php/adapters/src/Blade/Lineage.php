<?php

declare(strict_types=1);

namespace Scope\Adapters\Blade;

use Scope;
use Scope\Adapters\Loop\Callback;
use Scope\Adapters\Loop\Task;
use Scope\Adapters\Runner;
use Scope\Adapters\Swoole\Coroutines;
use WeakMap;

/**
 * Hands a render on to the fibers and loop callbacks that are made during it.
 *
 * @internal
 */
final class Lineage
{
    /** @var WeakMap<object, FiberFactory> where each runner is rendering */
    private static WeakMap $factories;

    /** @var WeakMap<object, Inheritance> */
    private static WeakMap $ofFibers;

    /** @var WeakMap<object, Inheritance|null> by the runner beneath each callback */
    private static WeakMap $ofCallbacks;

    /** @var WeakMap<object, string|null> */
    private static WeakMap $echoFormats;

    private static \Closure $carrier;

    public static function install(): void
    {
        if (!self::isInstalled()) {
            [self::$factories, self::$ofFibers, self::$ofCallbacks] = [new WeakMap(), new WeakMap(), new WeakMap()];
            self::$echoFormats = new WeakMap();
            self::$carrier = self::passToCallback(...);
            Scope\on_fiber(self::passToFiber(...));
            Coroutines::install();
        }
    }

    public static function isInstalled(): bool
    {
        return isset(self::$factories);
    }

    public static function begin(FiberFactory $factory): Render
    {
        if (!isset(self::$factories)) {
            self::install();
        }
        $runner = Runner::current();
        self::$factories[$runner] ??= $factory;
        // Only meanwhile, as the loops take a shorter way when there is nothing to carry.
        Callback::$carriers[self::class] ??= self::$carrier;
        $inheritance = self::received($runner);
        return $inheritance?->appliesTo($factory) ? Render::from($inheritance) : new Render();
    }

    public static function end(FiberFactory $factory): void
    {
        $runner = Runner::current();
        if ((self::$factories[$runner] ?? null) === $factory) {
            unset(self::$factories[$runner]);
        }
        if (\count(self::$factories) === 0) {
            unset(Callback::$carriers[self::class]);
        }
    }

    public static function withEchoFormat(string $format, callable $callback): mixed
    {
        $runner = Runner::current();
        $outer = self::$echoFormats[$runner] ?? null;
        self::$echoFormats[$runner] = $format;
        try {
            return $callback();
        } finally {
            self::$echoFormats[$runner] = $outer;
        }
    }

    /** Null for the compiler's own. */
    public static function echoFormat(): ?string
    {
        $runner = Runner::current();
        $inheritance = self::received($runner);
        return self::$echoFormats[$runner] ?? ($inheritance?->parent->isOver ? null : $inheritance?->echoFormat);
    }

    /** What a loop's own fiber has received is not meant for the callbacks that it runs. */
    private static function received(object $runner): ?Inheritance
    {
        return self::$ofCallbacks[$runner]
            ?? (isset(Task::$scopes[\spl_object_id($runner)]) ? null : self::$ofFibers[$runner] ?? null);
    }

    private static function toPassOn(): ?Inheritance
    {
        $runner = Runner::current();
        return (self::$factories[$runner] ?? null)?->bequeath() ?? self::received($runner);
    }

    private static function passToFiber(object $fiber): void
    {
        if (\count(self::$factories) > 0 && ($inheritance = self::toPassOn()) !== null) {
            self::$ofFibers[$fiber] = $inheritance;
        }
    }

    private static function passToCallback(callable $callback): callable
    {
        $inheritance = self::toPassOn();
        return $inheritance === null ? $callback : static function (mixed ...$args) use ($callback, $inheritance) {
            $runner = Runner::current();
            $outer = self::$ofCallbacks[$runner] ?? null;
            self::$ofCallbacks[$runner] = $inheritance;
            try {
                return $callback(...$args);
            } finally {
                self::$ofCallbacks[$runner] = $outer;
            }
        };
    }
}
