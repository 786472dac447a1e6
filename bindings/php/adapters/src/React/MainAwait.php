<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use React\Async\FiberInterface;
use React\EventLoop\Loop;
use React\EventLoop\TimerInterface;
use Scope;

/**
 * The first await() on {main} makes a fiber that runs the loop from then on: it must be the root's.
 *
 * @internal
 */
final class MainAwait implements FiberInterface
{
    public function __construct(private readonly FiberInterface $inner)
    {
    }

    public function suspend(): mixed
    {
        return Scope::getRootScope()->run($this->inner->suspend(...));
    }

    public function resume(mixed $value): void
    {
        self::fromRoot(fn () => $this->inner->resume($value));
    }

    public function throw(\Throwable $throwable): void
    {
        self::fromRoot(fn () => $this->inner->throw($throwable));
    }

    /**
     * The loop's fiber stays suspended where it wakes {main}, which must not be in a request's
     * callback. A timer, because the queue of ticks breaks when Loop::run() finds it half done.
     */
    private static function fromRoot(\Closure $wake): void
    {
        Scope::getRootScope()->run(Loop::addTimer(...), 0, static function (TimerInterface $timer) use ($wake): void {
            Loop::cancelTimer($timer);
            $wake();
        });
    }
}
