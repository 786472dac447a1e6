<?php

declare(strict_types=1);

namespace Scope\Adapters;

use Scope;

/**
 * The scopes that the current one is part of. The extension can be built without requests and instances.
 *
 * @internal
 */
final class Enclosing
{
    public static function request(): ?Scope
    {
        return \function_exists('Scope\request_scope') ? Scope\request_scope() : null;
    }

    /** Where the running application was set up. */
    public static function boot(): Scope
    {
        return \function_exists('Scope\boot_scope') ? Scope\boot_scope() : Scope::getRootScope();
    }
}
