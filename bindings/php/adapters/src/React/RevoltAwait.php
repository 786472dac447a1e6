<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use React\Async\FiberInterface;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\Suspension;
use Revolt\EventLoop\UncaughtThrowable;
use Scope;

/**
 * An await() that only Revolt may resume.
 *
 * @internal
 */
final class RevoltAwait implements FiberInterface
{
    /** @param Suspension<mixed> $suspension */
    public function __construct(private readonly Suspension $suspension)
    {
    }

    /** {main} runs the loop while it waits, and a fiber of Revolt's goes on to run other callbacks. */
    public static function isNeeded(): bool
    {
        $fiber = \Fiber::getCurrent();
        if ($fiber === null) {
            return true;
        }
        $body = (new \ReflectionFiber($fiber))->getCallable();
        return $body instanceof \Closure && (new \ReflectionFunction($body))->getClosureThis() instanceof Driver;
    }

    public function suspend(): mixed
    {
        try {
            return Scope::getRootScope()->run($this->suspension->suspend(...));
        } catch (UncaughtThrowable $error) {
            throw $error->getPrevious() ?? $error;
        }
    }

    public function resume(mixed $value): void
    {
        $this->suspension->resume($value);
    }

    public function throw(\Throwable $throwable): void
    {
        $this->suspension->throw($throwable);
    }
}
