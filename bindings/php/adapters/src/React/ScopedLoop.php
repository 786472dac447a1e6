<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use Closure;
use React\Async\FiberFactory;
use React\Async\FiberInterface;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use React\EventLoop\StreamSelectLoop;
use React\EventLoop\TimerInterface;
use React\Stream\WritableResourceStream;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Scope;
use Scope\Adapters\InstalledTooLate;
use Scope\Adapters\Loop\Callback;
use Scope\Adapters\Loop\Cancellation;
use Scope\Adapters\Loop\Failure;
use Scope\Adapters\Revolt\ScopedDriver;

use function Scope\is_cancelled;
use function Scope\watch_socket;

/** Runs each ReactPHP listener in the scope that registered it, and the loop itself in the root scope. */
final class ScopedLoop implements LoopInterface
{
    private readonly Scope $root;

    /** The inner loop's method, made into a closure once. */
    private readonly Closure $cancelTimer;

    /** @var \Fiber<mixed, mixed, mixed, mixed>|null the fiber that is inside run(), unless {main} is */
    private ?\Fiber $runner = null;

    /** @var array<int, callable> by stream */
    private array $readers = [];

    /** @var array<int, true> the readers that the extension's poller watches, and the inner loop does not */
    private array $polled = [];

    /** @var array<int, callable> */
    private array $writers = [];

    /** @var array<int, array<int, array{callable, Callback}>> by signal: each listener and its wrapper */
    private array $signals = [];

    private function __construct(public readonly LoopInterface $inner)
    {
        $this->root = Scope::getRootScope();
        $this->cancelTimer = $inner->cancelTimer(...);
    }

    /**
     * @param LoopInterface|null $loop an unused loop to wrap; by default Revolt's, or else ReactPHP's choice
     * @throws InstalledTooLate
     */
    public static function install(?LoopInterface $loop = null): self
    {
        // Loop::get() would create the loop whose absence is the question.
        $current = (new \ReflectionProperty(Loop::class, 'instance'))->getValue();
        if ($current instanceof self && in_array($loop, [null, $current, $current->inner], true)) {
            return $current;
        }
        if ($current !== null && $current !== $loop) {
            throw new InstalledTooLate("ReactPHP's loop");
        }
        // A new loop registers a shutdown function, which must not be a request's.
        $loop ??= Scope::getRootScope()->run(self::defaultLoop(...));
        assert($loop instanceof LoopInterface);
        $scoped = new self($loop);
        Loop::set($scoped);
        Cancellation::install();
        if (class_exists(FiberFactory::class)) {
            $scoped->adaptAwait();
        }
        return $scoped;
    }

    /** Whether the caller is in a fiber that can wait while the loop goes on. */
    public function canSuspend(): bool
    {
        $fiber = \Fiber::getCurrent();
        return $fiber !== null && $fiber !== $this->runner;
    }

    /** Whether the loop is built on stream_select(), which fails on a descriptor past 1023. */
    public function usesSelect(): bool
    {
        $base = $this->inner instanceof RevoltLoop ? $this->inner->driver : $this->inner;
        return $base instanceof StreamSelectLoop || $base instanceof StreamSelectDriver;
    }

    public function run(): void
    {
        $outer = $this->runner;
        $this->runner = \Fiber::getCurrent();
        try {
            Failure::containClosedStreams($this->inner->run(...));
        } finally {
            $this->runner = $outer;
        }
    }

    public function stop(): void
    {
        $this->inner->stop();
    }

    public function addReadStream(mixed $stream, mixed $listener): void
    {
        if (!isset($this->readers[(int) $stream])) {
            $this->inner->addReadStream($stream, $listener = $this->scoped($listener));
            $this->noteReader($stream, $listener);
        }
    }

    /**
     * addReadStream() for one of a server's many sockets, which then costs nothing while it is idle. PHP must not
     * buffer what is read from it.
     *
     * @param resource $socket
     * @param Closure(): mixed $listener
     * @internal
     */
    public function addReadSocket(mixed $socket, Closure $listener): void
    {
        $scoped = $this->scoped($listener);
        if (!isset($this->readers[(int) $socket]) && watch_socket($socket, $scoped(...))) {
            $this->polled[(int) $socket] = true;
            $this->noteReader($socket, $scoped);
        } else {
            $this->addReadStream($socket, $listener);
        }
    }

    public function addWriteStream(mixed $stream, mixed $listener): void
    {
        if (!isset($this->writers[(int) $stream])) {
            // Such a stream may be shared, and would never ask again: what was written to it still leaves.
            $isFlush = is_array($listener) && $listener[0] instanceof WritableResourceStream;
            $this->inner->addWriteStream($stream, $listener = $this->scoped($listener));
            $this->writers[(int) $stream] = $listener;
            if ($listener instanceof Callback && !$isFlush) {
                $listener->untilCancelled($this->removeWriteStream(...), $stream)->stream = $stream;
            }
        }
    }

    public function removeReadStream(mixed $stream): void
    {
        $listener = $this->readers[(int) $stream] ?? null;
        $isPolled = isset($this->polled[(int) $stream]);
        unset($this->readers[(int) $stream], $this->polled[(int) $stream]);
        $isPolled ? watch_socket($stream, null) : $this->inner->removeReadStream($stream);
        if ($listener instanceof Callback) {
            $listener->release();
        }
    }

    public function removeWriteStream(mixed $stream): void
    {
        $listener = $this->writers[(int) $stream] ?? null;
        unset($this->writers[(int) $stream]);
        $this->inner->removeWriteStream($stream);
        if ($listener instanceof Callback) {
            $listener->release();
        }
    }

    public function addTimer(mixed $interval, mixed $callback): TimerInterface
    {
        return $this->cancellable($this->inner->addTimer($interval, $this->scoped($callback, once: true)));
    }

    public function addPeriodicTimer(mixed $interval, mixed $callback): TimerInterface
    {
        return $this->cancellable($this->inner->addPeriodicTimer($interval, $this->scoped($callback)));
    }

    public function cancelTimer(TimerInterface $timer): void
    {
        $this->inner->cancelTimer($timer);
        $callback = $timer->getCallback();
        if ($callback instanceof Callback) {
            $callback->release();
        }
    }

    /** A tick cannot be taken off the loop, so it finds out by itself that its scope was cancelled meanwhile. */
    public function futureTick(mixed $listener): void
    {
        $scope = Scope::getCurrent();
        $isBare = $scope === $this->root && !Callback::$carriers;
        $this->inner->futureTick($isBare ? $listener : new Callback($scope, $listener, true, !is_cancelled($scope)));
    }

    public function addSignal(mixed $signal, mixed $listener): void
    {
        if (in_array($listener, array_column($this->signals[$signal] ?? [], 0), true)) {
            return;
        }
        // The root's listeners are wrapped too: a signal interrupts whichever scope is running.
        $wrapper = new Callback(Scope::getCurrent(), $listener, once: false);
        $this->inner->addSignal($signal, $wrapper);
        $this->signals[$signal][] = [$listener, $wrapper];
        $wrapper->untilCancelled(fn () => $this->removeSignal($signal, $listener));
    }

    public function removeSignal(mixed $signal, mixed $listener): void
    {
        foreach ($this->signals[$signal] ?? [] as $index => [$added, $wrapper]) {
            if ($added === $listener) {
                $this->inner->removeSignal($signal, $wrapper);
                unset($this->signals[$signal][$index]);
                $wrapper->release();
            }
        }
    }

    private static function defaultLoop(): LoopInterface
    {
        return class_exists(EventLoop::class) ? new RevoltLoop(ScopedDriver::bareDriver()) : Loop::get();
    }

    private function adaptAwait(): void
    {
        $create = FiberFactory::factory();
        $scheduler = new LoopScheduler($this->inner);
        FiberFactory::factory(function () use ($create, $scheduler): FiberInterface {
            if ($this->inner instanceof RevoltLoop && RevoltAwait::isNeeded()) {
                return new ScopedAwait($scheduler, new RevoltAwait($this->inner->driver->getSuspension()));
            }
            $waiter = $create();
            assert($waiter instanceof FiberInterface);
            return new ScopedAwait($scheduler, \Fiber::getCurrent() === null ? new MainAwait($waiter) : $waiter);
        });
    }

    private function scoped(callable $listener, bool $once = false): callable
    {
        $scope = Scope::getCurrent();
        return $scope === $this->root && !Callback::$carriers ? $listener : new Callback($scope, $listener, $once);
    }

    /** @param resource $stream */
    private function noteReader(mixed $stream, callable $listener): void
    {
        $this->readers[(int) $stream] = $listener;
        if ($listener instanceof Callback) {
            $listener->untilCancelled($this->removeReadStream(...), $stream)->stream = $stream;
        }
    }

    private function cancellable(TimerInterface $timer): TimerInterface
    {
        $callback = $timer->getCallback();
        if ($callback instanceof Callback) {
            $callback->untilCancelled($this->cancelTimer, $timer);
        }
        return $timer;
    }
}
