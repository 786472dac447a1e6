<?php

declare(strict_types=1);

namespace Scope\Adapters;

use Closure;
use Scope;
use SplStack;

/**
 * One value for each scope, built on first use. The scope owns it, so it may refer to its scope.
 *
 * @template T
 */
final class PerScope
{
    /** The key under which a scope has the values that are still to end. */
    private static ?object $unfinished = null;

    private bool $endsLast = false;

    /**
     * @param Closure(): T $create runs in the scope that needs the value
     * @param (Closure(T): mixed)|null $end gets the value in its scope when that ends; it is then forgotten
     */
    public function __construct(private readonly Closure $create, private readonly ?Closure $end = null)
    {
    }

    /**
     * For what the other values may use as they end.
     *
     * @internal
     */
    public function endLast(): void
    {
        $this->endsLast = true;
    }

    /** @return T */
    public function get(): mixed
    {
        /** @var array{T}|null $box */
        $box = Scope\locals()[$this] ?? null;
        return $box === null ? $this->build() : $box[0];
    }

    /** Whether the current scope has a value yet. */
    public function has(): bool
    {
        return isset(Scope\locals()[$this]);
    }

    /** @return T */
    private function build(): mixed
    {
        $value = ($this->create)();
        // While that was suspended, another fiber of the scope may have built one.
        if ($this->has()) {
            $this->end?->__invoke($value);
            return $this->get();
        }
        Scope\locals()[$this] = [$value];
        if ($this->end !== null) {
            $finish = $this->endsLast ? $this->finish(...) : self::newestFirst($this->finish(...));
            Ending::ofRequest($finish, $this->endsLast);
            Ending::ofScope($finish, $this->endsLast);
        }
        return $value;
    }

    /** A value may need at its end those that it was built from, but last work runs in the order of its arrival. */
    private static function newestFirst(Closure $finish): Closure
    {
        /** @var SplStack<Closure> $stack */
        $stack = Scope\locals()[self::$unfinished ??= new \stdClass()] ??= new SplStack();
        $stack->push($finish);
        return static fn () => $stack->isEmpty() ? null : $stack->pop()();
    }

    private function finish(): void
    {
        if ($this->has()) {
            try {
                $this->end?->__invoke($this->get());
            } finally {
                unset(Scope\locals()[$this]);
            }
        }
    }
}
