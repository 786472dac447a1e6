<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Closure;
use Scope;

use function count;
use function Scope\is_cancelled;
use function spl_object_id;

/**
 * A loop's listener and the scope that registered it. Unlike bind(), it leaves a bound listener its own
 * scope, and can let go: callers keep timer objects, and so their callbacks, after they are over.
 *
 * @internal
 */
final class Callback
{
    /** @var array<string, Closure(callable): callable> let libraries carry their own context into each callback */
    public static array $carriers = [];

    /** @var array<int, array<int, self>> those that a cancellation removes, by the object ids of scope and callback */
    private static array $removable = [];

    /** @var callable */
    public mixed $listener;

    /** @var resource|null the stream that it waits for */
    public mixed $stream = null;

    // Not promoted: the engine is slow to write a typed property that has no value yet.
    public bool $once = false;
    public ?Scope $scope = null;
    private bool $isSkippable = false;
    private int $scopeId = 0;

    /** @var callable|null the listener with what the carriers have added */
    private mixed $carried = null;
    private ?Closure $remove = null;
    private mixed $handle = null;

    /**
     * @param callable $listener
     * @param bool $isSkippable whether to do nothing in a scope that is cancelled by then
     */
    public function __construct(Scope $scope, mixed $listener, bool $once, bool $isSkippable = false)
    {
        $this->scope = $scope;
        $this->scopeId = spl_object_id($scope);
        $this->listener = $listener;
        $this->once = $once;
        $this->isSkippable = $isSkippable;
        foreach (self::$carriers as $carry) {
            $this->carried = $carry($this->carried ?? $listener);
        }
    }

    /** Takes the callbacks of $scope off their loops. */
    public static function removeAll(Scope $scope, Scope\Cancelled $cancelled): void
    {
        foreach (self::$removable[spl_object_id($scope)] ?? [] as $callback) {
            $callback->remove?->__invoke($callback->handle, $cancelled);
            $callback->release();
        }
    }

    /**
     * Takes the callbacks whose stream is closed off their loops.
     *
     * @return list<Scope> their scopes
     */
    public static function removeClosed(): array
    {
        $scopes = [];
        foreach (array_merge(...self::$removable) as $callback) {
            if ($callback->scope !== null && $callback->stream !== null && !\is_resource($callback->stream)) {
                $scopes[] = $callback->scope;
                $callback->remove?->__invoke($callback->handle);
                $callback->release();
            }
        }
        return $scopes;
    }

    /** If its scope is cancelled, $remove gets $handle and the Cancelled, and the listener is never called again. */
    public function untilCancelled(Closure $remove, mixed $handle = null): self
    {
        $this->remove = $remove;
        $this->handle = $handle;
        self::$removable[$this->scopeId][spl_object_id($this)] = $this;
        return $this;
    }

    public function __invoke(mixed ...$args): mixed
    {
        $scope = $this->scope;
        if ($this->once) {
            $this->remove === null ? $this->scope = null : $this->release();
        }
        if ($scope === null || ($this->isSkippable && is_cancelled($scope))) {
            return null;
        }
        $fiber = \Fiber::getCurrent();
        $task = $fiber === null ? 0 : spl_object_id($fiber);
        // A signal's listener can come on top of another callback.
        $isTask = $task !== 0 && !isset(Task::$scopes[$task]);
        if ($isTask) {
            Task::$scopes[$task] = $this->scopeId;
        }
        try {
            return $scope->run($this->carried ?? $this->listener, ...$args);
        } catch (\Throwable $error) {
            Failure::contain($scope, $error);
            return null;
        } finally {
            if ($isTask) {
                unset(Task::$scopes[$task], Task::$due[$task]);
            }
        }
    }

    public function release(): void
    {
        if ($this->remove !== null) {
            $id = $this->scopeId;
            if (count(self::$removable[$id]) === 1) {
                unset(self::$removable[$id]);
            } else {
                unset(self::$removable[$id][spl_object_id($this)]);
            }
            $this->remove = $this->handle = null;
        }
        $this->scope = null;
    }
}
