<?php

declare(strict_types=1);

namespace Scope\Adapters\Twig;

use Fiber;
use Scope;
use Scope\Adapters\Swoole\Coroutines;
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
        self::byRunner($template)[Fiber::getCurrent() ?? Coroutines::current()] = $macros;
    }

    /** @return array<string, object>|null */
    public static function of(Template $template): ?array
    {
        return self::byRunner($template)[Fiber::getCurrent() ?? Coroutines::current()] ?? null;
    }

    /** @return WeakMap<object, array<string, object>> */
    private static function byRunner(Template $template): WeakMap
    {
        /** @var WeakMap<object, array<string, object>> */
        return Scope\locals()[$template] ??= new WeakMap();
    }
}
