<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use React\EventLoop\TimerInterface;
use React\Socket\ServerInterface;
use Scope;
use Scope\Adapters\React\ScopedLoop;

/** An HTTP server that answers each request with Scope\serve(). */
final class Server
{
    private const SPOOL_BYTES = 1 << 30;

    /** A request that is cancelled is stopped after five seconds. */
    private const UNWINDING_SECONDS = 6.0;

    private readonly ScopedLoop $loop;
    private readonly Connections $connections;
    private readonly Dispatcher $dispatcher;
    private readonly ?InstancePool $pool;
    private readonly float $startedAt;
    private readonly float $sweepSeconds;
    private ?TimerInterface $sweeper = null;
    private float $flushedAt = 0.0;

    /** @var list<ServerInterface> */
    private array $sockets = [];

    /** @var list<Closure(bool): mixed> */
    private array $drainListeners = [];

    /**
     * @param Closure|InstancePool $handler ordinary PHP request code, or instances that each have their own
     * @param array<string, string> $variables further entries for each $_SERVER, such as SCRIPT_NAME
     * @param float $clientTimeout how many seconds a client may keep the server waiting
     * @param array<string, string> $environment entries for each $_SERVER that the request's own override
     * @param float $deadline after how many seconds without output a request is cancelled
     * @param int|null $maxSpoolBytes for all bodies and unsent output; 1 GiB, or room for two bodies if that is more
     * @param string|null $statusPath where status() is shown
     */
    public function __construct(
        Closure|InstancePool $handler,
        array $variables = [],
        int $maxBodyBytes = 16 << 20,
        float $clientTimeout = 30.0,
        array $environment = [],
        float $deadline = INF,
        ?int $maxSpoolBytes = null,
        private readonly ?StaticFiles $files = null,
        ?AccessLog $accessLog = null,
        private readonly ?string $statusPath = null,
    ) {
        if ($maxBodyBytes < 0 || !($clientTimeout > 0)) {
            throw new \ValueError('$maxBodyBytes must not be negative, and $clientTimeout must be positive');
        }
        $maxSpoolBytes ??= max(self::SPOOL_BYTES, 2 * min($maxBodyBytes, PHP_INT_MAX >> 1));
        if (!($deadline > 0) || $maxSpoolBytes < 1 << 20) {
            throw new \ValueError('$deadline must be positive, and $maxSpoolBytes at least 1 MiB');
        }
        if ($statusPath !== null && !str_starts_with($statusPath, '/')) {
            throw new \ValueError("\$statusPath must begin with a slash, and \"$statusPath\" does not");
        }
        $this->loop = ScopedLoop::install();
        $this->startedAt = Clock::now();
        $this->sweepSeconds = min(0.25, $clientTimeout / 2, $deadline / 4);
        $this->pool = $handler instanceof InstancePool ? $handler : null;
        $environment = CgiVariables::ofEnvironment($environment);
        $this->dispatcher = new Dispatcher($handler, $this->loop, $environment, $variables, $deadline);
        $this->connections = new Connections(
            $this->loop,
            $this->answer(...),
            $maxBodyBytes,
            $clientTimeout,
            $maxSpoolBytes,
            $accessLog,
        );
    }

    /** @param ServerInterface $socket a Listener, or one of react/socket's servers */
    public function listen(ServerInterface $socket): void
    {
        if ($this->sockets === []) {
            Scope\on_retire($this->retire(...));
            if (!filter_var(ini_get('opcache.enable_cli'), FILTER_VALIDATE_BOOL)) {
                error_log('opcache is missing or opcache.enable_cli is off: requests are slow, and may leak memory');
            }
        }
        $this->sockets[] = $socket;
        $socket->on('connection', new Reception($this->connections, $this->keepSweeping(...)));
        $socket->on('crowded', $this->connections->makeRoom(...));
    }

    /** How many requests are being served now, from the end of their headers to the last byte of their answer. */
    public function requests(): int
    {
        return $this->dispatcher->running() + $this->dispatcher->queued() + $this->connections->transfers();
    }

    /** How many connections are open now. */
    public function connections(): int
    {
        return count($this->connections);
    }

    /** @internal */
    public function connectionsInUse(): int
    {
        return $this->connections->inUse();
    }

    /**
     * Has so many of the next responses end their connections.
     *
     * @internal
     */
    public function shed(int $connections): void
    {
        $this->connections->surplus = $connections;
    }

    /** @return array<string, int|bool> this worker's numbers */
    public function status(): array
    {
        return [
            'pid' => (int) getmypid(),
            'uptime' => (int) (Clock::now() - $this->startedAt),
            'connections' => $this->connections(),
            'requests' => $this->dispatcher->running(),
            'queued' => $this->dispatcher->queued(),
            'answered' => $this->connections->answered,
            'refused' => $this->dispatcher->refused,
            'timed_out' => $this->dispatcher->timedOut,
            ...$this->pool?->status() ?? [],
            'spooled_bytes' => $this->connections->store->usedBytes(),
            'memory_bytes' => memory_get_usage(),
            'draining' => $this->connections->isDraining,
        ];
    }

    /** @param Closure(): mixed $listener is called each time that a request has to wait in the queue */
    public function onQueue(Closure $listener): void
    {
        $this->dispatcher->queueListeners[] = $listener;
    }

    /**
     * @param Closure(): mixed $listener is called when the heap stays nearly full with no request running
     * @internal
     */
    public function onLeak(Closure $listener): void
    {
        $this->dispatcher->leakListener = $listener;
    }

    /** @param Closure(bool): mixed $listener is told when draining begins, and whether the worker is retiring */
    public function onDrain(Closure $listener): void
    {
        $this->drainListeners[] = $listener;
    }

    /**
     * Takes no more connections, and finishes the work in hand. A second call does nothing.
     *
     * @param float $seconds after which the requests that are left are cancelled
     * @param (Closure(): mixed)|null $then is called at the end, instead of stopping the loop
     */
    public function drain(float $seconds = 30.0, ?Closure $then = null): void
    {
        if (!$this->connections->isDraining) {
            $this->connections->isDraining = true;
            // A signal handler may have interrupted any request.
            Scope::getRootScope()->run($this->loop->futureTick(...), fn () => $this->beginDrain($seconds, $then));
        }
    }

    private function retire(): void
    {
        $this->dispatcher->retire();
        $this->drain();
    }

    private function keepSweeping(): void
    {
        $this->sweeper ??= $this->loop->addPeriodicTimer($this->sweepSeconds, $this->sweep(...));
    }

    private function answer(Response $response): void
    {
        $request = $response->request;
        if ($request->receivedAt - $this->flushedAt > 0.01) {
            $this->flushedAt = $request->receivedAt;
            $this->connections->flushFinished();
        }
        if ($this->statusPath !== null && explode('?', $request->variables['REQUEST_URI'])[0] === $this->statusPath) {
            $head = new ResponseHead(200, ['Content-Type: application/json', 'Cache-Control: no-store']);
            $response->begin($head, json_encode($this->status(), JSON_PRETTY_PRINT) . "\n", isWhole: true);
        } elseif (!$this->files?->answer($response)) {
            $this->dispatcher->dispatch($response);
        }
    }

    private function sweep(TimerInterface $timer): void
    {
        $this->connections->sweep();
        $this->dispatcher->sweep($this->connections->store->capacity);
        if ($this->isEmpty()) {
            $this->loop->cancelTimer($timer);
            $this->sweeper = null;
        }
    }

    private function isEmpty(): bool
    {
        return $this->connections() === 0 && $this->requests() === 0;
    }

    private function beginDrain(float $seconds, ?Closure $then): void
    {
        foreach ($this->sockets as $socket) {
            $socket->close();
        }
        foreach ($this->drainListeners as $listener) {
            $listener($this->dispatcher->isRetiring);
        }
        $end = Clock::now() + $seconds;
        $this->loop->addPeriodicTimer(0.02, function (TimerInterface $timer) use ($end, $then): void {
            if ($this->continueDrain(Clock::now() - $end)) {
                $this->loop->cancelTimer($timer);
                $this->connections->closeAll();
                ($then ?? $this->loop->stop(...))();
                if ($this->dispatcher->isRetiring) {
                    exit(255);
                }
            }
        });
    }

    /** @return bool whether it is over */
    private function continueDrain(float $overtime): bool
    {
        if ($overtime > 0) {
            $this->dispatcher->refuseQueued();
            $this->dispatcher->cancelRunning(new \RuntimeException('The server is stopping'));
        }
        if ($this->isEmpty() || ($overtime > 0 && $this->dispatcher->running() === 0)) {
            $this->pool?->closeIdle();
            if (($this->pool?->status()['instances'] ?? 0) === 0) {
                return true;
            }
        }
        return $overtime > self::UNWINDING_SECONDS;
    }
}
