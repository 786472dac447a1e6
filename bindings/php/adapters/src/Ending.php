<?php

declare(strict_types=1);

namespace Scope\Adapters;

use Closure;
use Scope;

/**
 * Last work for the current scope.
 *
 * @internal
 */
final class Ending
{
    /** When nothing refers to the scope any more; for the root, when the script ends. */
    public static function ofScope(Closure $work): void
    {
        if (Scope::getCurrent() === Scope::getRootScope()) {
            self::afterShutdownFunctions($work);
        } else {
            Scope\on_end($work);
        }
    }

    /** If the scope is a request's: before its response ends, unless a shutdown function exits or throws. */
    public static function ofRequest(Closure $work): void
    {
        if (Enclosing::request() === Scope::getCurrent()) {
            self::afterShutdownFunctions($work);
        }
    }

    private static function afterShutdownFunctions(Closure $work): void
    {
        register_shutdown_function(register_shutdown_function(...), $work);
    }
}
