<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use Fiber;
use Scope;
use Scope\Adapters\React\ScopedLoop;

use function array_replace;
use function Scope\serve;
use function spl_object_id;

/**
 * Runs each request in a fiber of its own, as soon as there is an instance for it and memory.
 * Fibers are not reused, because libraries keep state by fiber.
 *
 * @internal
 */
final class Dispatcher
{
    /** How long the queue stands still before slow clients are kept from holding it up. */
    private const HURRY_SECONDS = 1.0;

    public int $refused = 0;
    public int $timedOut = 0;
    public bool $isRetiring = false;

    /** @var list<Closure(): mixed> */
    public array $queueListeners = [];

    /** @var (Closure(): mixed)|null is called when memory is short although no request holds any */
    public ?Closure $leakListener = null;
    private bool $wasMemoryShort = false;

    /** @var array<int, ServerExchange> */
    private array $running = [];

    /** @var array<int, Response> oldest first */
    private array $queue = [];

    /** @var array<int, float> when each joined the queue */
    private array $queuedAt = [];

    private readonly MemoryBudget $memory;
    private readonly Closure $run;
    private readonly ?InstancePool $pool;

    /**
     * @param array<string, string> $environment yield to a request's variables
     * @param array<string, string> $variables win over them
     */
    public function __construct(
        private readonly Closure|InstancePool $application,
        private readonly ScopedLoop $loop,
        private readonly array $environment,
        private readonly array $variables,
        private readonly float $deadline,
    ) {
        $this->pool = $application instanceof InstancePool ? $application : null;
        $this->pool?->onResize($this->startQueued(...));
        $this->memory = new MemoryBudget();
        $this->run = $this->run(...);
    }

    public function running(): int
    {
        return count($this->running);
    }

    public function queued(): int
    {
        return count($this->queue);
    }

    public function dispatch(Response $response): void
    {
        $isSmall = $response->request->bodyBytes <= MemoryBudget::SMALL_BODY_BYTES;
        if ($isSmall && $this->queue === [] && $this->hasPlace()) {
            $this->start($response);
            return;
        }
        $id = spl_object_id($response);
        [$this->queue[$id], $this->queuedAt[$id]] = [$response, Clock::now()];
        $this->startQueued();
        if (count($this->queue) > ($this->pool?->queueLimit() ?? PHP_INT_MAX) && isset($this->queue[$id])) {
            $this->refuse($this->dequeue($id));
        }
        foreach (isset($this->queue[$id]) ? $this->queueListeners : [] as $listener) {
            $listener();
        }
    }

    /** Applies the deadline, and the limit on waiting in the queue. */
    public function sweep(int $spoolBytes): void
    {
        $now = Clock::now();
        foreach ($this->queuedAt as $id => $since) {
            if ($now - $since > ($this->pool->longestWait ?? InstancePool::LONGEST_WAIT)) {
                $this->refuse($this->dequeue($id));
            }
        }
        $this->wasMemoryShort = $this->memory->isShort();
        $mustHurry = $this->queue !== [] && $now - reset($this->queuedAt) > self::HURRY_SECONDS;
        if ($mustHurry) {
            $this->reclaimMemory();
        }
        foreach ($this->running as $exchange) {
            if ($exchange->secondsSilent() > $this->deadline && !$exchange->isCancelled()) {
                $this->timedOut++;
                $exchange->cancel(new \RuntimeException("The request passed its deadline of $this->deadline s"));
            } elseif ($mustHurry) {
                $exchange->hurry($spoolBytes);
            }
        }
    }

    /** From now on serve() would throw, so what has not started is refused. */
    public function retire(): void
    {
        $this->isRetiring = true;
        $this->loop->futureTick($this->refuseQueued(...));
    }

    public function refuseQueued(): void
    {
        foreach (array_keys($this->queue) as $id) {
            $this->refuse($this->dequeue($id));
        }
    }

    public function cancelRunning(\Throwable $reason): void
    {
        foreach ($this->running as $exchange) {
            $exchange->cancel($reason);
        }
    }

    /** Garbage and spare instances must not keep the queue standing. */
    private function reclaimMemory(): void
    {
        if ($this->memory->isShort()) {
            $this->pool?->closeIdle();
            gc_collect_cycles();
        }
        if ($this->running === [] && $this->memory->isShort()) {
            $this->leakListener?->__invoke();
        }
        $this->startQueued();
    }

    private function hasPlace(): bool
    {
        return $this->isRetiring
            || (($this->pool?->hasRoom() ?? true) && ($this->running === [] || !$this->memory->isShort()));
    }

    /** Large bodies keep their order, and small ones pass them. */
    private function startQueued(): void
    {
        $isLargeWaiting = false;
        foreach ($this->queue as $id => $response) {
            if (!$this->hasPlace()) {
                return;
            }
            $bytes = $response->request->bodyBytes;
            $isLarge = $bytes > MemoryBudget::SMALL_BODY_BYTES;
            if ($isLarge && ($isLargeWaiting || !$this->memory->hasRoomForBody($bytes))) {
                $isLargeWaiting = true;
            } else {
                $this->start($this->dequeue($id));
            }
        }
    }

    private function dequeue(int $id): Response
    {
        $response = $this->queue[$id];
        unset($this->queue[$id], $this->queuedAt[$id]);
        return $response;
    }

    private function refuse(Response $response): void
    {
        $this->refused++;
        $response->fail(503, 'The server is busy. Try again in a moment.', ['Retry-After: 1']);
    }

    private function start(Response $response): void
    {
        if ($this->isRetiring || !$response->socket->isOpen) {
            $this->refuse($response);
            return;
        }
        $exchange = new ServerExchange($response, $this->loop);
        try {
            if (Interleaving::start(new Fiber($this->run), $exchange, $this->pool !== null)) {
                $exchange->noteWait();
            }
        } catch (\Exception $error) {
            // zend_fiber_stack_allocate() throws when the system has no more mappings.
            error_log("A request could not start: {$error->getMessage()}");
            $this->refuse($response);
        }
    }

    private function run(ServerExchange $exchange): void
    {
        $request = $exchange->response->request;
        $largeBodyBytes = $request->bodyBytes > MemoryBudget::SMALL_BODY_BYTES ? $request->bodyBytes : 0;
        $this->memory->bodyBytes += $largeBodyBytes;
        $this->running[$id = spl_object_id($exchange)] = $exchange;
        try {
            if ($this->application instanceof Closure) {
                $this->serve($exchange, $this->application);
            } else {
                $this->application->lend(fn ($handler, $instance) => $this->serve($exchange, $handler, $instance));
            }
        } catch (\Throwable $error) {
            error_log("A request failed: $error");
        } finally {
            // This also runs when nothing can resume the fiber any more, and it is collected.
            if (!$exchange->response->isOver) {
                $exchange->response->fail(500, 'Internal Server Error');
            }
            unset($this->running[$id]);
            $exchange->scope = $request->body = null;
            $this->memory->bodyBytes -= $largeBodyBytes;
            if ($this->wasMemoryShort && $this->running === []) {
                $this->wasMemoryShort = false;
                $this->loop->futureTick($this->reclaimMemory(...));
            } elseif ($this->queue !== []) {
                $this->loop->futureTick($this->startQueued(...));
            }
        }
    }

    private function serve(ServerExchange $exchange, Closure $handler, Scope\Instance ...$instance): void
    {
        $exchange->activeAt = Clock::now();
        $enter = static function () use ($exchange, $handler): void {
            $exchange->scope = \WeakReference::create(Scope::getCurrent());
            $handler();
        };
        $variables = array_replace($this->environment, $exchange->response->request->variables, $this->variables);
        serve($enter, $variables, $exchange, ...$instance);
        $exchange->finish();
    }
}
