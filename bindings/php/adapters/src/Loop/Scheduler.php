<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Closure;

/**
 * A bare loop, for work of the adapters' own.
 *
 * @internal
 */
interface Scheduler
{
    public function soon(Closure $work): void;

    /** @return Closure(): void cancels it */
    public function later(float $seconds, Closure $work): Closure;
}
