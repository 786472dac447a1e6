<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use React\EventLoop\TimerInterface;
use Scope;
use Scope\Adapters\InstanceHandler;
use Scope\Adapters\React\ScopedLoop;
use Scope\Instance;

/** Booted copies of an application, each in a Scope\Instance: made as load needs them, and closed when idle. */
final class InstancePool
{
    public const LONGEST_WAIT = 30.0;

    /**
     * Each with its handler and the time of its last request. The latest is used first, so that spare ones age.
     *
     * @var list<array{Instance, Closure, float}>
     */
    private array $idle = [];

    /** Those that are booting or serving. */
    private int $busy = 0;
    private int $closing = 0;
    private int $booted = 0;
    private int $spoiled = 0;
    private ?Closure $progressListener = null;
    private ?TimerInterface $timer = null;
    private readonly ScopedLoop $loop;

    /** @var list<Closure(): mixed> */
    private array $resizeListeners = [];

    /**
     * @param Closure(): mixed $boot is called inside each new instance, and returns its handler
     * @param int $size how many instances there may be
     * @param int $queue how many requests may wait for one
     * @param float $longestWait how many seconds they may wait
     * @param float $idleSeconds how long an unused instance is kept
     */
    public function __construct(
        private readonly Closure $boot,
        private int $size = 40,
        private int $queue = 1024,
        public readonly float $longestWait = self::LONGEST_WAIT,
        private readonly float $idleSeconds = 60.0,
    ) {
        if ($size < 1 || !($longestWait > 0) || !($idleSeconds > 0)) {
            throw new \ValueError('$size, $longestWait and $idleSeconds must be positive');
        }
        $this->loop = ScopedLoop::install();
        $this->resize($size, $queue);
    }

    /** Instances beyond a smaller size are closed: idle ones now, and busy ones when their request ends. */
    public function resize(int $size, int $queue): void
    {
        if ($size < 0 || $queue < 0) {
            throw new \ValueError('$size and $queue must not be negative');
        }
        [$this->size, $this->queue] = [$size, $queue];
        // The fibers and callbacks must not become those of a request that calls this.
        Scope::getRootScope()->run(function (): void {
            $this->closeIdle($this->idleSeconds);
            array_map($this->loop->futureTick(...), $this->resizeListeners);
        });
    }

    /** Makes sure that one instance is ready, and throws what its boot throws. */
    public function warm(): void
    {
        if ($this->hasRoom()) {
            $this->lend(static fn () => null);
        }
    }

    /** @return array{instances: int, idle_instances: int, booted: int, spoiled: int} */
    public function status(): array
    {
        return [
            'instances' => $this->busy + $this->closing + count($this->idle),
            'idle_instances' => count($this->idle),
            'booted' => $this->booted,
            'spoiled' => $this->spoiled,
        ];
    }

    /** @internal */
    public function queueLimit(): int
    {
        return $this->queue;
    }

    /**
     * @param Closure(): mixed $listener is called from the loop after each resize()
     * @internal
     */
    public function onResize(Closure $listener): void
    {
        $this->resizeListeners[] = $listener;
    }

    /**
     * @param Closure(): mixed $listener is called outside any instance, before one is lent and after it is back
     * @internal
     */
    public function onProgress(Closure $listener): void
    {
        $this->progressListener = $listener;
    }

    /** @internal */
    public function hasRoom(): bool
    {
        return $this->busy < $this->size;
    }

    /**
     * @param Closure(Closure, Instance): mixed $use gets a handler and its instance
     * @internal
     */
    public function lend(Closure $use): void
    {
        $this->busy++;
        try {
            $this->progressListener?->__invoke();
            [$instance, $handler] = array_pop($this->idle) ?? $this->boot();
            try {
                $use($handler, $instance);
            } finally {
                $this->takeBack($instance, $handler);
            }
        } finally {
            $this->busy--;
            $this->progressListener?->__invoke();
        }
    }

    /**
     * Closes the instances that are beyond the size or have been idle for so long. Each gets a fiber, as its
     * shutdown functions may wait.
     *
     * @internal
     */
    public function closeIdle(float $seconds = 0.0): void
    {
        while ($this->idle !== [] && ($this->isTooLarge() || Clock::now() - $this->idle[0][2] >= $seconds)) {
            $instance = array_shift($this->idle)[0];
            $this->closing++;
            (new \Fiber(function () use ($instance): void {
                self::close($instance);
                $this->closing--;
            }))->start();
        }
        if ($this->idle === [] && $this->timer !== null) {
            $this->loop->cancelTimer($this->timer);
            $this->timer = null;
        }
    }

    private function isTooLarge(): bool
    {
        return $this->busy + count($this->idle) > $this->size;
    }

    /** @return array{Instance, Closure} */
    private function boot(): array
    {
        $instance = new Instance();
        try {
            $handler = InstanceHandler::boot($instance, $this->boot);
        } catch (\Throwable $error) {
            self::close($instance);
            throw $error;
        }
        $this->booted++;
        return [$instance, $handler];
    }

    private function takeBack(Instance $instance, Closure $handler): void
    {
        $isSpoiled = !$instance->isReusable();
        if ($isSpoiled || $this->isTooLarge()) {
            $this->spoiled += (int) $isSpoiled;
            self::close($instance);
            return;
        }
        $this->idle[] = [$instance, $handler, Clock::now()];
        $this->timer ??= $this->loop->addPeriodicTimer(
            min($this->idleSeconds / 4, 5.0),
            fn () => $this->closeIdle($this->idleSeconds),
        );
    }

    private static function close(Instance $instance): void
    {
        try {
            $instance->close();
        } catch (\Throwable $error) {
            error_log("Closing an instance failed: $error");
        }
    }
}
