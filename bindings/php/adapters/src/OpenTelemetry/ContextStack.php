<?php

declare(strict_types=1);

namespace Scope\Adapters\OpenTelemetry;

use OpenTelemetry\Context\ContextInterface;

/**
 * The contexts that one line of execution has activated, over the one that it started from.
 *
 * @internal
 */
final class ContextStack
{
    public ContextInterface $current;

    /** @var list<Activation> */
    private array $activations = [];

    /** @param bool $isVisitors whether it counts only while something is active on it */
    public function __construct(private readonly ContextInterface $start, public readonly bool $isVisitors = false)
    {
        $this->current = $start;
    }

    public function top(): ?Activation
    {
        return $this->activations[count($this->activations) - 1] ?? null;
    }

    public function push(Activation $activation): Activation
    {
        $this->current = $activation->context();
        return $this->activations[] = $activation;
    }

    /** Returns how many were above it, or null if it is not there. */
    public function remove(Activation $activation): ?int
    {
        if ($this->top() === $activation) {
            array_pop($this->activations);
            $this->current = $this->top()?->context() ?? $this->start;
            return 0;
        }
        $position = array_search($activation, $this->activations, true);
        if ($position === false) {
            return null;
        }
        array_splice($this->activations, $position, 1);
        return count($this->activations) - $position;
    }
}
