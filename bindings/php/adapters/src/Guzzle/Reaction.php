<?php

declare(strict_types=1);

namespace Scope\Adapters\Guzzle;

use Closure;
use GuzzleHttp\Promise\Promise;
use ReflectionFunction;

/**
 * What one call of then() has to do, now that its promise is settled. Guzzle queues the reactions of a promise
 * as one task, in the scope that settles it, so the task's closure is taken apart.
 *
 * @internal
 * @phpstan-type Handler array{Promise, ?callable, ?callable}
 */
final class Reaction
{
    /** The places of the callbacks in a handler, after the promise that then() returned. */
    private const FULFILLED = 1;
    private const REJECTED = 2;

    private static ?Closure $callHandler = null;

    public readonly Promise $promise;

    /** @param Handler $handler */
    private function __construct(
        private readonly int $outcome,
        private readonly mixed $value,
        private readonly array $handler,
    ) {
        $this->promise = $handler[0];
    }

    /** @return list<self> none if the task is not a promise's, or only the call of then() that is being made */
    public static function inTask(callable $task): array
    {
        $used = $task instanceof Closure ? (new ReflectionFunction($task))->getClosureUsedVariables() : [];
        $handlers = self::handlersOf($used['onFulfilled'] ?? $used['onRejected'] ?? $task);
        if ($handlers === null) {
            return [];
        }
        $isFulfilled = isset($used['onFulfilled']) || ($used['id'] ?? null) === self::FULFILLED;
        $value = $used['value'] ?? $used['reason'] ?? $used['e'] ?? null;
        return self::inHandlers($isFulfilled ? self::FULFILLED : self::REJECTED, $value, $handlers);
    }

    public function __invoke(): void
    {
        self::$callHandler ??= (new \ReflectionMethod(Promise::class, 'callHandler'))->getClosure();
        (self::$callHandler)($this->outcome, $this->value, $this->handler);
    }

    /**
     * A promise that is resolved with another passes its handlers on, inside a callback of Guzzle's own.
     *
     * @param list<Handler> $handlers
     * @return list<self>
     */
    private static function inHandlers(int $outcome, mixed $value, array $handlers): array
    {
        $reactions = [];
        foreach ($handlers as $handler) {
            $passedOn = self::handlersOf($handler[$outcome] ?? null);
            $passedOn === null
                ? $reactions[] = new self($outcome, $value, $handler)
                : array_push($reactions, ...self::inHandlers($outcome, $value, $passedOn));
        }
        return $reactions;
    }

    /** @return list<Handler>|null if it is one of the closures in which Promise calls them */
    private static function handlersOf(mixed $callback): ?array
    {
        if (!$callback instanceof Closure) {
            return null;
        }
        $function = new ReflectionFunction($callback);
        /** @var list<Handler>|null $handlers */
        $handlers = $function->getClosureUsedVariables()['handlers'] ?? null;
        return $handlers !== null && $function->getClosureScopeClass()?->name === Promise::class ? $handlers : null;
    }
}
