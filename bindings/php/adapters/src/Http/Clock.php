<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use function hrtime;

/** @internal */
final class Clock
{
    /** Seconds on a clock that never jumps. */
    public static function now(): float
    {
        return hrtime(true) / 1e9;
    }
}
