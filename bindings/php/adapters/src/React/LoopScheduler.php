<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use Closure;
use React\EventLoop\LoopInterface;
use Scope\Adapters\Loop\Scheduler;

/** @internal */
final class LoopScheduler implements Scheduler
{
    public function __construct(private readonly LoopInterface $loop)
    {
    }

    public function soon(Closure $work): void
    {
        $this->loop->futureTick($work);
    }

    public function later(float $seconds, Closure $work): Closure
    {
        $timer = $this->loop->addTimer($seconds, $work);
        return fn () => $this->loop->cancelTimer($timer);
    }
}
