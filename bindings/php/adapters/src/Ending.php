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
    /**
     * When nothing refers to the scope any more; for the root, when the script ends.
     *
     * @param bool $isLast whether to wait for the other work, which may still log or report
     */
    public static function ofScope(Closure $work, bool $isLast = false): void
    {
        if (Scope::getCurrent() === Scope::getRootScope()) {
            self::afterShutdownFunctions($work, $isLast);
        } else {
            $work = static fn () => self::contain($work);
            Scope\on_end($isLast ? static fn () => Scope\on_end($work) : $work);
        }
    }

    /** If the scope is a request's: before its response ends, unless a shutdown function exits or throws. */
    public static function ofRequest(Closure $work, bool $isLast = false): void
    {
        if (Enclosing::request() === Scope::getCurrent()) {
            self::afterShutdownFunctions($work, $isLast);
        }
    }

    /** Whoever lets go of a request's scope last, such as the loop or the server, is not to blame for this. */
    private static function contain(Closure $work): void
    {
        try {
            $work();
        } catch (\Throwable $error) {
            $request = Enclosing::request() ?? throw $error;
            error_log("Uncaught at the end of a request's scope: $error");
            if ($request !== Scope::getCurrent()) {
                Scope\cancel($request, $error);
            }
        }
    }

    private static function afterShutdownFunctions(Closure $work, bool $isLast): void
    {
        $work = $isLast ? static fn () => register_shutdown_function($work) : $work;
        register_shutdown_function(register_shutdown_function(...), $work);
    }
}
