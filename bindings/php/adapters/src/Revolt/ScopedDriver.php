<?php

declare(strict_types=1);

namespace Scope\Adapters\Revolt;

use Amp\Internal\FutureState;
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
use Scope\Adapters\Loop\Callback;
use Scope\Adapters\Loop\Cancellation;
use Scope\Adapters\Loop\Failure;
use WeakMap;
use WeakReference;

/**
 * Runs each Revolt callback in the scope that registered it, and the loop itself in the root scope.
 *
 * Callers' closures are never passed to bind(), which would replace a binding that they already have.
 */
final class ScopedDriver implements Driver
{
    private readonly Scope $root;
    private readonly Driver $inner;
    private readonly DriverScheduler $scheduler;
    private ?MainSuspension $main = null;

    /** The methods of these names, made into closures once. */
    private readonly Closure $call;
    private readonly Closure $callQueued;
    private readonly Closure $cancel;

    /**
     * Kept here because the inner driver can hold a finished callback for as long as it blocks.
     *
     * @var array<string, Callback> by callback id
     */
    private array $callbacks = [];

    /** @var WeakMap<Closure, true> */
    private WeakMap $boundErrorHandlers;

    /** @var WeakMap<object, WeakReference<FiberSuspension>> by fiber */
    private WeakMap $suspensions;

    private function __construct()
    {
        $this->root = Scope::getRootScope();
        $this->inner = (new DriverFactory())->create();
        $this->scheduler = new DriverScheduler($this->inner);
        $this->boundErrorHandlers = new WeakMap();
        $this->suspensions = new WeakMap();
        [$this->call, $this->cancel] = [$this->call(...), $this->cancel(...)];
        $this->callQueued = $this->callQueued(...);
        Cancellation::install();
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
        Failure::containClosedStreams($this->inner->run(...));
    }

    /** @return Suspension<mixed> */
    public function getSuspension(): Suspension
    {
        // An abandoned one is replaced, so that whoever still holds it cannot end a later wait.
        $fiber = \Fiber::getCurrent();
        if ($fiber !== null) {
            $suspension = ($this->suspensions[$fiber] ?? null)?->get();
            if ($suspension === null || $suspension->isAbandoned) {
                $suspension = new FiberSuspension($this->scheduler, $fiber);
                $this->suspensions[$fiber] = WeakReference::create($suspension);
            }
            return $suspension;
        }
        $suspension = $this->inner->getSuspension();
        if ($this->main?->inner !== $suspension || $this->main->isAbandoned) {
            $this->main = new MainSuspension($this->scheduler, $suspension);
        }
        return $this->main;
    }

    public function queue(Closure $closure, mixed ...$args): void
    {
        // With no arguments, it may be Amp's report of a cancelled task.
        $scope = Scope::getCurrent();
        if ($args !== [] && !Callback::$carriers && $scope === $this->root) {
            $this->inner->queue($closure, ...$args);
            return;
        }
        $callback = new Callback($scope, static function () use ($closure, &$args): void {
            // As in Revolt, the callback gets the only reference: Amp's futures depend on it.
            $closure(...$args, ...($args = []));
        }, once: true);
        // Any other survives a cancellation: it may be telling another scope of a result.
        if (($args[0] ?? null) instanceof FutureState) {
            $callback->untilCancelled(self::failAmpTask(...), $args[0]);
        }
        $this->inner->queue($this->callQueued, $callback, $closure);
    }

    public function defer(Closure $closure): string
    {
        return $this->remember($this->inner->defer($this->call), $closure, true);
    }

    public function delay(float $delay, Closure $closure): string
    {
        return $this->remember($this->inner->delay($delay, $this->call), $closure, true);
    }

    public function repeat(float $interval, Closure $closure): string
    {
        return $this->remember($this->inner->repeat($interval, $this->call), $closure);
    }

    public function onReadable(mixed $stream, Closure $closure): string
    {
        return $this->watch($this->inner->onReadable($stream, $this->call), $closure, $stream);
    }

    public function onWritable(mixed $stream, Closure $closure): string
    {
        return $this->watch($this->inner->onWritable($stream, $this->call), $closure, $stream);
    }

    public function onSignal(int $signal, Closure $closure): string
    {
        return $this->remember($this->inner->onSignal($signal, $this->call), $closure);
    }

    public function cancel(string $callbackId): void
    {
        $this->inner->cancel($callbackId);
        $callback = $this->callbacks[$callbackId] ?? null;
        unset($this->callbacks[$callbackId]);
        $callback?->release();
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

    /** @param FutureState<mixed> $state of an Amp\async() that has not started */
    private static function failAmpTask(FutureState $state, Scope\Cancelled $cancelled): void
    {
        $state->error($cancelled);
    }

    private function remember(string $id, Closure $closure, bool $once = false): string
    {
        $callback = new Callback(Scope::getCurrent(), $closure, $once);
        $this->callbacks[$id] = $callback->untilCancelled($this->cancel, $id);
        return $id;
    }

    /** @param resource $stream */
    private function watch(string $id, Closure $closure, mixed $stream): string
    {
        $this->remember($id, $closure);
        $this->callbacks[$id]->stream = $stream;
        return $id;
    }

    /** @param mixed ...$subject the stream or signal, for the kinds of callback that get one */
    private function call(string $id, mixed ...$subject): void
    {
        $callback = $this->callbacks[$id];
        if ($callback->once) {
            unset($this->callbacks[$id]);
        }
        $scope = $callback->scope;
        try {
            if ($callback($id, ...$subject) !== null && $scope !== null) {
                Failure::contain($scope, InvalidCallbackError::nonNullReturn($id, ($callback->listener)(...)));
            }
        } catch (\Throwable $error) {
            throw $this->blame(($callback->listener)(...), $error);
        }
    }

    private function callQueued(Callback $callback, Closure $closure): void
    {
        try {
            $callback();
        } catch (\Throwable $error) {
            throw $this->blame($closure, $error);
        }
    }

    /** So that Revolt's report names the caller's closure instead of ours. */
    private function blame(Closure $closure, \Throwable $error): \Throwable
    {
        return $error instanceof UncaughtThrowable || $this->inner->getErrorHandler() !== null
            ? $error
            : UncaughtThrowable::throwingCallback($closure, $error);
    }
}
