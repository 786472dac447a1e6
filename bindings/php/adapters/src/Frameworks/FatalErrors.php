<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

use Closure;

/**
 * A framework shows its page for a fatal error from a shutdown function. One that boot registers runs only when
 * the instance is closed, so each request needs its own.
 *
 * @internal
 */
final class FatalErrors
{
    private const TYPES = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR;

    public static function passTo(Closure $showPage): void
    {
        register_shutdown_function(static function () use ($showPage): void {
            if (((error_get_last()['type'] ?? 0) & self::TYPES) !== 0) {
                $showPage();
            }
        });
    }
}
