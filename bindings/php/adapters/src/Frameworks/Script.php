<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

/** @internal */
final class Script
{
    /**
     * Requires a file from outside any class. Its closures would otherwise belong to ours, which all instances
     * share, and so would the connections that they open.
     */
    public static function run(string $path): mixed
    {
        return \Closure::bind(static fn (): mixed => require $path, null, null)();
    }
}
