<?php

declare(strict_types=1);

namespace Scope\Adapters\Revolt;

use Revolt\EventLoop\Suspension;
use Scope;
use Scope\Adapters\Loop\Wait;

/**
 * Suspending {main} runs the loop, which makes and starts its fibers then: they must be the root's.
 *
 * @internal
 * @implements Suspension<mixed>
 */
final class MainSuspension extends Wait implements Suspension
{
    /** @param Suspension<mixed> $inner */
    public function __construct(DriverScheduler $loop, public readonly Suspension $inner)
    {
        parent::__construct($loop);
    }

    protected function park(): mixed
    {
        return Scope::getRootScope()->run($this->inner->suspend(...));
    }

    protected function proceed(mixed $value, ?\Throwable $error): void
    {
        $error === null ? $this->inner->resume($value) : $this->inner->throw($error);
    }
}
