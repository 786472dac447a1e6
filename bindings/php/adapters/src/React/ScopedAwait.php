<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use React\Async\FiberInterface;
use React\Async\FiberMap;
use Scope\Adapters\Loop\Wait;

use function React\Promise\resolve;

/**
 * An await() that a cancellation ends. The promise is left alone, as other scopes may share it.
 *
 * @internal
 */
final class ScopedAwait extends Wait implements FiberInterface
{
    /** @var \Fiber<mixed, mixed, mixed, mixed>|null */
    private ?\Fiber $fiber = null;

    public function __construct(LoopScheduler $loop, private readonly FiberInterface $inner)
    {
        parent::__construct($loop);
    }

    protected function park(): mixed
    {
        $this->fiber = \Fiber::getCurrent();
        try {
            return $this->inner->suspend();
        } finally {
            $this->forgetAbandonedPromise();
        }
    }

    protected function proceed(mixed $value, ?\Throwable $error): void
    {
        $inner = $this->inner;
        $resume = static fn () => $error === null ? $inner->resume($value) : $inner->throw($error);
        // A stopped request runs no `finally`: neither park()'s nor async()'s.
        $this->forgetAbandonedPromise();
        $this->resumeGuarded($this->round, null, $resume);
        if ($this->fiber?->isTerminated()) {
            FiberMap::unregister($this->fiber);
        }
    }

    /** await() does this when the promise settles, which it may never do now. */
    private function forgetAbandonedPromise(): void
    {
        if ($this->isAbandoned && $this->fiber !== null) {
            FiberMap::unsetPromise($this->fiber, resolve(null));
        }
    }
}
