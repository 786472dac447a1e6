<?php

declare(strict_types=1);

namespace Scope\Adapters\Guzzle;

use Closure;
use GuzzleHttp\Promise\TaskQueue;
use GuzzleHttp\Promise\TaskQueueInterface;
use GuzzleHttp\Promise\Utils;
use Scope;
use Scope\Adapters\PerScope;

/** A queue of Guzzle's promise callbacks for each scope, which runs when that scope waits or ends. */
final class ScopedTaskQueue implements TaskQueueInterface
{
    /** @var PerScope<TaskQueue> */
    private readonly PerScope $queues;

    private function __construct(private readonly TaskQueueInterface $roots)
    {
        $this->queues = new PerScope(static fn () => new TaskQueue(false), static fn (TaskQueue $own) => $own->run());
    }

    public static function install(): self
    {
        // The first queue registers a shutdown function, which must not be a request's.
        $queue = Scope::getRootScope()->run(Utils::queue(...));
        assert($queue instanceof TaskQueueInterface);
        if (!$queue instanceof self) {
            Utils::queue($queue = new self($queue));
        }
        return $queue;
    }

    /**
     * For a client whose transfers any scope may complete. Push it last onto the client's HandlerStack.
     *
     * @return Closure(callable): Closure
     */
    public static function middleware(): Closure
    {
        $queues = self::install();
        return static fn (callable $handler): Closure
            => static fn (mixed ...$request) => OwnTransfer::of($handler(...$request), $queues->current());
    }

    public function isEmpty(): bool
    {
        return $this->current()->isEmpty();
    }

    public function add(callable $task): void
    {
        $this->current()->add($task);
    }

    public function run(): void
    {
        $this->current()->run();
    }

    /** As on Guzzle's own queue. It concerns the root scope's alone. */
    public function disableShutdown(): void
    {
        if ($this->roots instanceof TaskQueue) {
            $this->roots->disableShutdown();
        }
    }

    private function current(): TaskQueueInterface
    {
        return Scope::getCurrent() === Scope::getRootScope() ? $this->roots : $this->queues->get();
    }
}
