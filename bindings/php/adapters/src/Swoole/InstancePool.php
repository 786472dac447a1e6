<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Closure;
use Scope\Adapters\InstanceHandler;
use Scope\Instance;
use Swoole\Coroutine\Channel;

/** One Swoole worker's booted copies of an application, each in a Scope\Instance, made as load needs them. */
final class InstancePool
{
    /** @var list<array{Instance, Closure}> */
    private array $idle = [];

    /** Holds an entry for each instance that is booting or serving. */
    private ?Channel $turns = null;

    /**
     * @param Closure(): mixed $boot is called inside each new instance, and returns its handler
     * @param int $size how many instances a worker may have
     * @param int $queue how many requests may wait for one
     * @param float $longestWait how many seconds they may wait
     */
    public function __construct(
        private readonly Closure $boot,
        private readonly int $size = 40,
        private readonly int $queue = 1024,
        private readonly float $longestWait = 30.0,
    ) {
        if ($size < 1 || $queue < 0 || !($longestWait > 0)) {
            throw new \ValueError('$size and $longestWait must be positive, and $queue must not be negative');
        }
    }

    /**
     * @param Closure(Closure, Instance): mixed $use gets a handler and its instance, unless none becomes free
     * @internal
     */
    public function lend(Closure $use): void
    {
        $turns = $this->turns ??= new Channel($this->size);
        $isQueueFull = $turns->isFull() && $turns->stats()['producer_num'] >= $this->queue;
        if ($isQueueFull || !$turns->push(true, $this->longestWait)) {
            return;
        }
        try {
            [$instance, $handler] = array_pop($this->idle) ?? $this->boot();
            try {
                $use($handler, $instance);
            } finally {
                $instance->isReusable() ? $this->idle[] = [$instance, $handler] : $instance->close();
            }
        } finally {
            $turns->pop();
        }
    }

    /** @return array{Instance, Closure} */
    private function boot(): array
    {
        $instance = new Instance();
        return [$instance, InstanceHandler::boot($instance, $this->boot)];
    }
}
