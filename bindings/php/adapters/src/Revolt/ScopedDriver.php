<?php

declare(strict_types=1);

namespace Scope\Adapters\Revolt;

use Closure;
use Revolt\EventLoop;
use Revolt\EventLoop\CallbackType;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\DriverFactory;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\Suspension;
use Revolt\EventLoop\UncaughtThrowable;
use Scope;
use Scope\Adapters\InstalledTooLate;
use WeakMap;

/**
 * Runs each Revolt callback in the scope that registered it, and the loop itself in the root scope.
 *
 * Callers' closures are never passed to bind(), which would replace a binding that they already have.
 */
final class ScopedDriver implements Driver
{
    private readonly Scope $root;
    private readonly Driver $inner;
    private ?MainSuspension $main = null;

    /**
     * Kept here because the inner driver can hold a finished callback for as long as it blocks.
     *
     * @var array<string, array{Scope, Closure}> by callback id
     */
    private array $callbacks = [];

    /** @var WeakMap<Closure, true> */
    private WeakMap $boundErrorHandlers;

    private function __construct()
    {
        $this->root = Scope::getRootScope();
        $this->inner = (new DriverFactory())->create();
        $this->boundErrorHandlers = new WeakMap();
    }

    /** @throws InstalledTooLate */
    public static function install(): void
    {
        if (!self::installIfUnused() instanceof self) {
            throw new InstalledTooLate('Revolt');
        }
    }

    /**
     * The driver beneath the adapter, for a caller that keeps its callbacks' scopes by itself.
     *
     * @internal
     */
    public static function bareDriver(): Driver
    {
        $driver = self::installIfUnused();
        return $driver instanceof self ? $driver->inner : $driver;
    }

    public function run(): void
    {
        $this->root->run($this->inner->run(...));
    }

    /** @return Suspension<mixed> */
    public function getSuspension(): Suspension
    {
        $suspension = $this->inner->getSuspension();
        if (\Fiber::getCurrent() !== null) {
            return $suspension;
        }
        if ($this->main?->inner !== $suspension) {
            $this->main = new MainSuspension($suspension);
        }
        return $this->main;
    }

    public function queue(Closure $closure, mixed ...$args): void
    {
        $scope = Scope::getCurrent();
        if ($scope === $this->root) {
            $this->inner->queue($closure, ...$args);
            return;
        }
        $this->inner->queue($scope->bind(function () use ($closure, &$args): void {
            try {
                // As in Revolt, the callback gets the only reference: Amp's futures depend on it.
                $closure(...$args, ...($args = []));
            } catch (\Throwable $error) {
                throw $this->blame($closure, $error);
            }
        }));
    }

    public function defer(Closure $closure): string
    {
        return $this->remember($this->inner->defer($this->callOnce(...)), $closure);
    }

    public function delay(float $delay, Closure $closure): string
    {
        return $this->remember($this->inner->delay($delay, $this->callOnce(...)), $closure);
    }

    public function repeat(float $interval, Closure $closure): string
    {
        return $this->remember($this->inner->repeat($interval, $this->call(...)), $closure);
    }

    public function onReadable(mixed $stream, Closure $closure): string
    {
        return $this->remember($this->inner->onReadable($stream, $this->call(...)), $closure);
    }

    public function onWritable(mixed $stream, Closure $closure): string
    {
        return $this->remember($this->inner->onWritable($stream, $this->call(...)), $closure);
    }

    public function onSignal(int $signal, Closure $closure): string
    {
        return $this->remember($this->inner->onSignal($signal, $this->call(...)), $closure);
    }

    public function cancel(string $callbackId): void
    {
        $this->inner->cancel($callbackId);
        unset($this->callbacks[$callbackId]);
    }

    public function setErrorHandler(?Closure $errorHandler): void
    {
        $scope = Scope::getCurrent();
        // A handler that getErrorHandler() gave out is being put back, and keeps the scope that it had.
        if ($errorHandler !== null && !isset($this->boundErrorHandlers[$errorHandler])) {
            if ($scope !== $this->root) {
                $errorHandler = $scope->bind(static fn (\Throwable $error) => $errorHandler($error));
            }
            $this->boundErrorHandlers[$errorHandler] = true;
        }
        $this->inner->setErrorHandler($errorHandler);
    }

    public function getErrorHandler(): ?Closure
    {
        return $this->inner->getErrorHandler();
    }

    public function stop(): void
    {
        $this->inner->stop();
    }

    public function isRunning(): bool
    {
        return $this->inner->isRunning();
    }

    public function enable(string $callbackId): string
    {
        return $this->inner->enable($callbackId);
    }

    public function disable(string $callbackId): string
    {
        return $this->inner->disable($callbackId);
    }

    public function reference(string $callbackId): string
    {
        return $this->inner->reference($callbackId);
    }

    public function unreference(string $callbackId): string
    {
        return $this->inner->unreference($callbackId);
    }

    public function getHandle(): mixed
    {
        return $this->inner->getHandle();
    }

    public function getIdentifiers(): array
    {
        return $this->inner->getIdentifiers();
    }

    public function getType(string $callbackId): CallbackType
    {
        return $this->inner->getType($callbackId);
    }

    public function isEnabled(string $callbackId): bool
    {
        return $this->inner->isEnabled($callbackId);
    }

    public function isReferenced(string $callbackId): bool
    {
        return $this->inner->isReferenced($callbackId);
    }

    /** @return array<mixed> */
    public function __debugInfo(): array
    {
        return $this->inner->__debugInfo();
    }

    private static function installIfUnused(): Driver
    {
        // getDriver() would create the driver whose absence is the question.
        if (!(new \ReflectionProperty(EventLoop::class, 'driver'))->isInitialized()) {
            Scope::getRootScope()->run(static fn () => EventLoop::setDriver(new self()));
        }
        return EventLoop::getDriver();
    }

    private function remember(string $id, Closure $closure): string
    {
        $this->callbacks[$id] = [Scope::getCurrent(), $closure];
        return $id;
    }

    /** @param mixed $subject the stream or signal, for the kinds of callback that get one */
    private function call(string $id, mixed $subject = null, bool $once = false): void
    {
        [$scope, $closure] = $this->callbacks[$id];
        if ($once) {
            unset($this->callbacks[$id]);
        }
        try {
            $result = $subject === null ? $scope->run($closure, $id) : $scope->run($closure, $id, $subject);
            if ($result !== null) {
                throw InvalidCallbackError::nonNullReturn($id, $closure);
            }
        } catch (\Throwable $error) {
            throw $this->blame($closure, $error);
        }
    }

    private function callOnce(string $id): void
    {
        $this->call($id, null, true);
    }

    /** Makes Revolt's report of an uncaught error name the caller's closure instead of ours. */
    private function blame(Closure $closure, \Throwable $error): \Throwable
    {
        return $error instanceof UncaughtThrowable || $this->inner->getErrorHandler() !== null
            ? $error
            : UncaughtThrowable::throwingCallback($closure, $error);
    }
}
