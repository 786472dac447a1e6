<?php

declare(strict_types=1);

namespace Example\Symfony;

use Example\Host;

/**
 * A service that each request gets its own of, on first use, and that goes when the request does.
 *
 * @template T
 */
final class PerRequest
{
    /** @var \WeakMap<object, T> */
    private \WeakMap $instances;

    /** @param \Closure(): T $create */
    public function __construct(private readonly \Closure $create)
    {
        $this->instances = new \WeakMap();
    }

    /** @return T */
    public function get(): mixed
    {
        return $this->instances[Host::request()] ??= ($this->create)();
    }
}
