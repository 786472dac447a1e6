<?php

declare(strict_types=1);

namespace Scope\Adapters\Revolt;

use Fiber;
use Revolt\EventLoop\Suspension;
use Scope\Adapters\Loop\Wait;
use WeakReference;

/**
 * Revolt's own would let what a resumed fiber throws stop the loop.
 *
 * @internal
 * @implements Suspension<mixed>
 */
final class FiberSuspension extends Wait implements Suspension
{
    /** @var WeakReference<Fiber<mixed, mixed, mixed, mixed>> */
    private readonly WeakReference $owner;

    /** @var Fiber<mixed, mixed, mixed, mixed>|null whoever can resume it keeps it alive */
    private ?Fiber $suspended = null;

    /** @param Fiber<mixed, mixed, mixed, mixed> $fiber */
    public function __construct(private readonly DriverScheduler $loop, Fiber $fiber)
    {
        parent::__construct($loop);
        $this->owner = WeakReference::create($fiber);
    }

    protected function park(): mixed
    {
        if ($this->owner->get() !== Fiber::getCurrent()) {
            throw new \Error('Must not call suspend() from another fiber');
        }
        $this->suspended = Fiber::getCurrent();
        try {
            return Fiber::suspend();
        } finally {
            $this->suspended = null;
        }
    }

    protected function proceed(mixed $value, ?\Throwable $error): void
    {
        $fiber = $this->suspended;
        $resume = static fn () => $error === null ? $fiber?->resume($value) : $fiber?->throw($error);
        $this->loop->driver->queue($this->resumeGuarded(...), $this->round, $fiber, $resume);
    }
}
