<?php

declare(strict_types=1);

namespace Scope\Adapters\OpenTelemetry;

use OpenTelemetry\Context\ContextInterface;
use OpenTelemetry\Context\ContextStorageScopeInterface;

/**
 * One activation of a context, which OpenTelemetry calls a scope.
 *
 * @internal
 */
final class Activation implements ContextStorageScopeInterface
{
    /** @var array<mixed> what instrumentation keeps with it */
    private array $notes = [];

    public function __construct(
        private readonly ContextInterface $context,
        private readonly ContextStack $stack,
        private readonly ScopedContextStorage $storage,
    ) {
    }

    public function context(): ContextInterface
    {
        return $this->context;
    }

    public function detach(): int
    {
        $flags = $this->storage->stack() === $this->stack ? 0 : self::INACTIVE;
        $depth = $this->stack->remove($this);
        return $flags | match ($depth) {
            0 => 0,
            null => self::DETACHED,
            default => self::MISMATCH | $depth,
        };
    }

    /** @param array-key $offset */
    public function offsetExists(mixed $offset): bool
    {
        return isset($this->notes[$offset]);
    }

    /** @param array-key $offset */
    public function offsetGet(mixed $offset): mixed
    {
        return $this->notes[$offset];
    }

    /** @param string $offset */
    public function offsetSet(mixed $offset, mixed $value): void
    {
        $this->notes[$offset] = $value;
    }

    /** @param array-key $offset */
    public function offsetUnset(mixed $offset): void
    {
        unset($this->notes[$offset]);
    }
}
