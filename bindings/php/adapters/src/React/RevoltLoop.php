<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use React\EventLoop\LoopInterface;
use React\EventLoop\Timer\Timer;
use React\EventLoop\TimerInterface;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\UncaughtThrowable;
use Revolt\EventLoop\UnsupportedFeatureException;

/**
 * ReactPHP's loop on a Revolt driver, so that running either runs both. It knows nothing of scopes.
 *
 * @internal
 */
final class RevoltLoop implements LoopInterface
{
    private const FATAL_ERRORS = E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_RECOVERABLE_ERROR;

    /** @var array<int, string> the driver's ids, by stream */
    private array $readers = [];

    /** @var array<int, string> */
    private array $writers = [];

    /** @var array<int, string> by the timer's object id */
    private array $timers = [];

    /** @var array<int, array<string, callable>> by signal and the driver's id */
    private array $signals = [];
    private bool $hasTicks = false;
    private bool $runsAtShutdown = true;

    public function __construct(public readonly Driver $driver)
    {
        $driver->queue(function (): void {
            $this->runsAtShutdown = false;
        });
        register_shutdown_function($this->runIfNeverRun(...));
    }

    public function run(): void
    {
        try {
            $this->driver->run();
        } catch (UncaughtThrowable $error) {
            throw $error->getPrevious() ?? $error;
        }
    }

    public function stop(): void
    {
        $this->runsAtShutdown = false;
        $this->driver->stop();
    }

    public function addReadStream(mixed $stream, mixed $listener): void
    {
        $this->readers[(int) $stream] ??= $this->driver->onReadable($stream, self::calling($listener));
    }

    public function addWriteStream(mixed $stream, mixed $listener): void
    {
        $this->writers[(int) $stream] ??= $this->driver->onWritable($stream, self::calling($listener));
    }

    public function removeReadStream(mixed $stream): void
    {
        $this->remove($this->readers, (int) $stream);
    }

    public function removeWriteStream(mixed $stream): void
    {
        $this->remove($this->writers, (int) $stream);
    }

    public function addTimer(mixed $interval, mixed $callback): TimerInterface
    {
        $timer = new Timer($interval, $callback, false);
        $fire = function () use ($timer, $callback): void {
            unset($this->timers[spl_object_id($timer)]);
            $callback($timer);
        };
        $this->timers[spl_object_id($timer)] = $this->driver->delay($timer->getInterval(), $fire);
        return $timer;
    }

    public function addPeriodicTimer(mixed $interval, mixed $callback): TimerInterface
    {
        $timer = new Timer($interval, $callback, true);
        $fire = static function () use ($timer, $callback): void {
            $callback($timer);
        };
        $this->timers[spl_object_id($timer)] = $this->driver->repeat($timer->getInterval(), $fire);
        return $timer;
    }

    public function cancelTimer(TimerInterface $timer): void
    {
        $this->remove($this->timers, spl_object_id($timer));
    }

    public function futureTick(mixed $listener): void
    {
        $this->hasTicks = true;
        $this->driver->defer(static function () use ($listener): void {
            $listener();
        });
    }

    public function addSignal(mixed $signal, mixed $listener): void
    {
        try {
            $this->signals[$signal][$this->driver->onSignal($signal, self::calling($listener))] = $listener;
        } catch (UnsupportedFeatureException $error) {
            throw new \BadMethodCallException($error->getMessage(), 0, $error);
        }
    }

    public function removeSignal(mixed $signal, mixed $listener): void
    {
        foreach (array_keys($this->signals[$signal] ?? [], $listener, true) as $id) {
            unset($this->signals[$signal][$id]);
            $this->driver->cancel($id);
        }
    }

    /** Revolt passes an id first, and refuses a result. */
    private static function calling(callable $listener): \Closure
    {
        return static function (string $id, mixed $subject) use ($listener): void {
            $listener($subject);
        };
    }

    /** @param array<int, string> $ids */
    private function remove(array &$ids, int $key): void
    {
        if (isset($ids[$key])) {
            $id = $ids[$key];
            unset($ids[$key]);
            $this->driver->cancel($id);
        }
    }

    /** A ReactPHP program need not call run(). One that only uses Revolt expects no such thing. */
    private function runIfNeverRun(): void
    {
        $isUsed = $this->hasTicks || $this->timers || $this->readers || $this->writers || $this->signals;
        if ($isUsed && $this->runsAtShutdown && !((error_get_last()['type'] ?? 0) & self::FATAL_ERRORS)) {
            $this->run();
        }
    }
}
