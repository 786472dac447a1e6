<?php

declare(strict_types=1);

namespace Scope\Adapters\Revolt;

use Closure;
use Revolt\EventLoop\Driver;
use Scope\Adapters\Loop\Scheduler;

/** @internal */
final class DriverScheduler implements Scheduler
{
    public function __construct(public readonly Driver $driver)
    {
    }

    public function soon(Closure $work): void
    {
        $this->driver->queue($work);
    }

    public function later(float $seconds, Closure $work): Closure
    {
        $id = $this->driver->delay($seconds, $work);
        return fn () => $this->driver->cancel($id);
    }
}
