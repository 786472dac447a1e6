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
    public function __construct(LoopScheduler $loop, private readonly FiberInterface $inner)
    {
        parent::__construct($loop);
    }

    protected function park(): mixed
    {
        try {
            return $this->inner->suspend();
        } finally {
            // await() does this when the promise settles, which it may never do now.
            if ($this->isAbandoned && ($fiber = \Fiber::getCurrent()) !== null) {
                FiberMap::unsetPromise($fiber, resolve(null));
            }
        }
    }

    protected function proceed(mixed $value, ?\Throwable $error): void
    {
        $inner = $this->inner;
        $resume = static fn () => $error === null ? $inner->resume($value) : $inner->throw($error);
        $this->resumeGuarded($this->round, null, $resume);
    }
}
