<?php

declare(strict_types=1);

namespace Scope\Adapters\OpenTelemetry;

use Closure;
use Fiber;
use OpenTelemetry\Context\Context;
use OpenTelemetry\Context\ContextInterface;
use OpenTelemetry\Context\ContextKeys;
use OpenTelemetry\Context\ContextStorageInterface;
use OpenTelemetry\Context\ContextStorageScopeInterface;
use OpenTelemetry\Context\ExecutionContextAwareInterface;
use Scope;
use Scope\Adapters\Enclosing;
use Scope\Adapters\Loop\Callback;
use Scope\Adapters\Runner;
use Scope\Adapters\Swoole\Coroutines;

/** Keeps OpenTelemetry's context for each scope, and within it for each fiber and loop callback. */
final class ScopedContextStorage implements ContextStorageInterface, ExecutionContextAwareInterface
{
    private readonly ScopeStacks $roots;

    /** @var array<int|string, object> what stands for each coroutine that fork() was told of */
    private array $forks = [];

    /** What is running when no Fiber is. Null if Swoole has to be asked. */
    private ?object $outsideFibers;

    private function __construct(ContextInterface $boot)
    {
        $this->outsideFibers = Coroutines::arePossible() ? null : $this;
        $this->roots = new ScopeStacks($boot, isRoots: true);
        Scope::getRootScope()->run(fn () => Scope\locals()[$this] = $this->roots);
    }

    public static function install(): void
    {
        if (Context::storage() instanceof self) {
            return;
        }
        $storage = new self(Fiber::getCurrent() === null ? Context::getCurrent() : Context::getRoot());
        Context::setStorage($storage);
        Scope\on_fiber($storage->inherit(...));
        Callback::$carriers[self::class] = $storage->carry(...);
        Coroutines::install();
    }

    public function scope(): ?ContextStorageScopeInterface
    {
        return $this->stack()->top();
    }

    public function current(): ContextInterface
    {
        return $this->stack()->current;
    }

    public function attach(ContextInterface $context): ContextStorageScopeInterface
    {
        $stack = $this->stacks()->forChange(Fiber::getCurrent() ?? $this->outsideFibers ?? $this->coroutine());
        return $stack->push(new Activation($context, $stack, $this));
    }

    public function fork(int|string $id): void
    {
        $this->inherit($this->forks[$id] = new \stdClass());
    }

    public function switch(int|string $id): void
    {
        $this->outsideFibers = $this->forks[$id] ?? (Coroutines::arePossible() ? null : $this);
    }

    public function destroy(int|string $id): void
    {
        unset($this->forks[$id]);
    }

    /**
     * The running code's.
     *
     * @internal
     */
    public function stack(): ContextStack
    {
        return $this->stacks()->of(Fiber::getCurrent() ?? $this->outsideFibers ?? $this->coroutine());
    }

    /** The root's coroutines count as one, because applications are set up in them. */
    private function coroutine(): object
    {
        return Scope::getCurrent() === Scope::getRootScope() ? $this : Runner::current();
    }

    private function inherit(object $child): void
    {
        $this->stacks()->exchange($child, new ContextStack($this->current()));
    }

    /** Returns a callable that starts each call of $callback from the present context. */
    private function carry(callable $callback): Closure
    {
        $context = $this->current();
        return function (mixed ...$args) use ($callback, $context): mixed {
            $stacks = $this->stacks();
            $runner = Fiber::getCurrent() ?? $this->outsideFibers ?? $this->coroutine();
            $outer = $stacks->exchange($runner, new ContextStack($context));
            try {
                return $callback(...$args);
            } finally {
                $stacks->exchange($runner, $outer);
            }
        };
    }

    private function stacks(): ScopeStacks
    {
        /** @var ScopeStacks */
        return Scope\locals()[$this] ??= new ScopeStacks($this->bootContext()->with(ContextKeys::span(), null));
    }

    /** A scope starts with what the application activated as it was set up: the SDK registers itself so. */
    private function bootContext(): ContextInterface
    {
        $boot = Enclosing::boot();
        $stacks = $boot === Scope::getCurrent() || $boot === Scope::getRootScope()
            ? $this->roots
            : $boot->run($this->stacks(...));
        assert($stacks instanceof ScopeStacks);
        return $stacks->own->current;
    }
}
