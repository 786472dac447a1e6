<?php

declare(strict_types=1);

namespace Scope\Adapters\Revolt;

use Revolt\EventLoop\Suspension;
use Scope;

/**
 * Suspending {main} runs the loop, which makes and starts its fibers then: they must be the root's.
 *
 * @internal
 * @implements Suspension<mixed>
 */
final class MainSuspension implements Suspension
{
    /** @param Suspension<mixed> $inner */
    public function __construct(public readonly Suspension $inner)
    {
    }

    public function suspend(): mixed
    {
        return Scope::getRootScope()->run($this->inner->suspend(...));
    }

    public function resume(mixed $value = null): void
    {
        $this->inner->resume($value);
    }

    public function throw(\Throwable $throwable): void
    {
        $this->inner->throw($throwable);
    }
}
