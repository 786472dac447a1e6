<?php

declare(strict_types=1);

namespace Scope\Adapters;

use Closure;
use Scope\Instance;

/**
 * Keeps an application's handler inside its instance. The collection that closes one instance skips the others, but
 * would walk each application whose handler a pool holds.
 *
 * @internal
 */
final class InstanceHandler
{
    /**
     * @param Closure(): mixed $boot is called inside $instance, and returns its handler
     * @return Closure(): mixed calls that handler, in a request of $instance
     */
    public static function boot(Instance $instance, Closure $boot): Closure
    {
        // Anonymous, because the statics of this namespace's named classes are shared.
        $keeper = new class {
            public static Closure $handler;
        };
        $instance->run(static function () use ($keeper, $boot): void {
            $handler = $boot();
            $keeper::$handler = $handler instanceof Closure ? $handler : throw new \UnexpectedValueException(
                "An application's boot must return a Closure, not " . get_debug_type($handler),
            );
        });
        return static fn (): mixed => ($keeper::$handler)();
    }
}
