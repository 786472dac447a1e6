<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/** @internal */
final class Log
{
    public static function write(string $message): void
    {
        // Whoever read it may have gone.
        @fwrite(STDERR, "$message\n");
    }
}
