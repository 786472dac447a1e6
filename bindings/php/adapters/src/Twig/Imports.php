<?php

declare(strict_types=1);

namespace Scope\Adapters\Twig;

use Scope;
use Scope\Adapters\Runner;
use Twig\Template;
use WeakMap;

/**
 * What the latest render of a template has imported, for each fiber and coroutine of each scope.
 *
 * @internal
 */
final class Imports
{
    /** @param array<string, object> $macros */
    public static function keep(Template $template, array $macros): void
    {
        $imports = self::byRunner($template);
        $imports[$template] = $imports[Runner::current()] = $macros;
    }

    /** @return array<string, object>|null */
    public static function of(Template $template): ?array
    {
        $imports = self::byRunner($template);
        // A task that renders only a block has imported nothing, and gets the latest of its scope.
        return $imports[Runner::current()] ?? $imports[$template] ?? null;
    }

    /** @return WeakMap<object, array<string, object>> */
    private static function byRunner(Template $template): WeakMap
    {
        /** @var WeakMap<object, array<string, object>> */
        return Scope\locals()[$template] ??= new WeakMap();
    }
}
