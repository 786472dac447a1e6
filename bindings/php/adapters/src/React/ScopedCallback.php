<?php

declare(strict_types=1);

namespace Scope\Adapters\React;

use Scope;

/**
 * A listener and the scope that registered it. Unlike bind(), it leaves a bound listener its own
 * scope, and can let go: callers keep timer objects, and so their callbacks, after they are over.
 *
 * @internal
 */
final class ScopedCallback
{
    private ?Scope $scope;

    /** @param callable $listener */
    public function __construct(private readonly mixed $listener, private readonly bool $once = false)
    {
        $this->scope = Scope::getCurrent();
    }

    public function __invoke(mixed ...$args): void
    {
        $scope = $this->scope ?? Scope::getRootScope();
        if ($this->once) {
            $this->release();
        }
        $scope->run($this->listener, ...$args);
    }

    public function release(): void
    {
        $this->scope = null;
    }
}
