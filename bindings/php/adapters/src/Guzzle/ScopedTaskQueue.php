<?php

declare(strict_types=1);

namespace Scope\Adapters\Guzzle;

use GuzzleHttp\Promise\Is;
use GuzzleHttp\Promise\Promise;
use GuzzleHttp\Promise\TaskQueue;
use GuzzleHttp\Promise\TaskQueueInterface;
use GuzzleHttp\Promise\Utils;
use Scope;
use Scope\Adapters\PerScope;
use WeakMap;
use WeakReference;

/** A queue of Guzzle's promise callbacks for each scope, which runs when that scope waits or ends. */
final class ScopedTaskQueue implements TaskQueueInterface
{
    private readonly Scope $root;

    /** @var PerScope<TaskQueue> */
    private readonly PerScope $queues;

    /** @var WeakMap<Promise, WeakReference<Reaction>> those whose scope is gone, by the promise that each settles */
    private WeakMap $orphans;

    /** @var array<int, true> by object id, the queues that may have tasks */
    private array $filled = [];

    private function __construct(private readonly TaskQueueInterface $roots)
    {
        $this->root = Scope::getRootScope();
        $this->orphans = new WeakMap();
        Scope\track_objects(Promise::class);
        $this->queues = new PerScope(static fn () => new TaskQueue(false), $this->drain(...));
    }

    public static function install(): self
    {
        Transfer::install();
        // The first queue registers a shutdown function, which must not be a request's.
        $queue = Scope::getRootScope()->run(Utils::queue(...));
        assert($queue instanceof TaskQueueInterface);
        if (!$queue instanceof self) {
            Utils::queue($queue = new self($queue));
        }
        return $queue;
    }

    public function isEmpty(): bool
    {
        return $this->current()->isEmpty();
    }

    /** A shared curl handler settles every scope's transfers in whichever one is waiting. */
    public function add(callable $task): void
    {
        $reactions = Reaction::inTask($task);
        foreach ($reactions as $reaction) {
            if (Scope\made_in($reaction->promise) !== Scope::getCurrent()) {
                array_map($this->sendHome(...), $reactions);
                return;
            }
        }
        $this->addHere($task);
    }

    public function run(): void
    {
        $this->drain($this->current());
        if ($this->filled === [] && count($this->orphans) === 0) {
            return;
        }
        // Promise::waitIfPending() rejects its promise if that is pending after this call.
        $caller = debug_backtrace(DEBUG_BACKTRACE_PROVIDE_OBJECT | DEBUG_BACKTRACE_IGNORE_ARGS, 2)[1]['object'] ?? null;
        if ($caller instanceof Promise && Is::pending($caller)) {
            $this->settleForeign($caller);
        }
    }

    /** As on Guzzle's own queue. It concerns the root scope's alone. */
    public function disableShutdown(): void
    {
        if ($this->roots instanceof TaskQueue) {
            $this->roots->disableShutdown();
        }
    }

    private function addHere(callable $task): void
    {
        $queue = $this->current();
        $queue->add($task);
        $this->filled[\spl_object_id($queue)] = true;
    }

    private function drain(TaskQueueInterface $queue): void
    {
        $queue->run();
        unset($this->filled[\spl_object_id($queue)]);
    }

    private function sendHome(Reaction $reaction): void
    {
        $owner = Scope\made_in($reaction->promise);
        if ($owner !== null) {
            $owner->run($this->addHere(...), $reaction);
            return;
        }
        // The promise keeps it: PHP 8.2 never collects a WeakMap's value that refers to its key.
        $reaction->promise->then(static fn (): Reaction => $reaction);
        $this->orphans[$reaction->promise] = WeakReference::create($reaction);
    }

    /** Whoever waits for another scope's promise has that scope run its queue, or stands in if it is gone. */
    private function settleForeign(Promise $promise): void
    {
        $orphan = ($this->orphans[$promise] ?? null)?->get();
        unset($this->orphans[$promise]);
        $orphan?->__invoke();
        Scope\made_in($promise)?->run(fn () => $this->drain($this->current()));
        $this->drain($this->current());
    }

    private function current(): TaskQueueInterface
    {
        return Scope::getCurrent() === $this->root ? $this->roots : $this->queues->get();
    }
}
