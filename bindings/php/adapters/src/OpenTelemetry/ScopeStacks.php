<?php

declare(strict_types=1);

namespace Scope\Adapters\OpenTelemetry;

use OpenTelemetry\Context\ContextInterface;
use WeakMap;

/**
 * The context stacks of one scope. Its fibers and loop callbacks have one each. Code that enters it from
 * outside, such as a request's handler or a bound closure, sees the scope's own.
 *
 * @internal
 */
final class ScopeStacks
{
    public readonly ContextStack $own;

    /** @var WeakMap<object, ContextStack> by the fiber that runs on it */
    private readonly WeakMap $stacks;

    /** The object id of the visitor whose contexts are on the scope's own stack. */
    private int $holder = 0;

    /** @param bool $isRoots every scope starts from the root's own stack, so no fiber may change that */
    public function __construct(ContextInterface $start, private readonly bool $isRoots = false)
    {
        $this->own = new ContextStack($start);
        $this->stacks = new WeakMap();
    }

    public function of(object $runner): ContextStack
    {
        $stack = $this->stacks[$runner] ?? $this->own;
        return $stack->isVisitors && $stack->top() === null ? $this->own : $stack;
    }

    /** A second visitor branches off, so that the two do not interleave on one stack. */
    public function forChange(object $runner): ContextStack
    {
        $stack = $this->of($runner);
        if ($stack !== $this->own) {
            return $stack;
        }
        $mayHold = !$this->isRoots || !$runner instanceof \Fiber;
        if ($mayHold && $stack->top() === null) {
            $this->holder = spl_object_id($runner);
        }
        return $mayHold && $this->holder === spl_object_id($runner)
            ? $stack
            : $this->stacks[$runner] = new ContextStack($stack->current, isVisitors: true);
    }

    /** Returns the stack that $runner had. */
    public function exchange(object $runner, ?ContextStack $stack): ?ContextStack
    {
        $before = $this->stacks[$runner] ?? null;
        if ($stack === null) {
            unset($this->stacks[$runner]);
        } else {
            $this->stacks[$runner] = $stack;
        }
        return $before;
    }
}
