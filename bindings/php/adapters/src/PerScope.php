<?php

declare(strict_types=1);

namespace Scope\Adapters;

use Closure;
use Scope;

/**
 * One value for each scope, built on first use.
 *
 * @template T
 */
final class PerScope
{
    /** @var \WeakMap<Scope, array{T}> */
    private \WeakMap $values;

    /** @param Closure(): T $create runs in the scope that needs the value */
    public function __construct(private readonly Closure $create)
    {
        $this->values = new \WeakMap();
    }

    /** @return T */
    public function get(): mixed
    {
        return ($this->values[Scope::getCurrent()] ??= [($this->create)()])[0];
    }
}
