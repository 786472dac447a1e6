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
 * @phpstan-type Variables array{
 *     handlers?: list<Handler>, id?: int, p?: Promise, onFulfilled?: callable, onRejected?: callable,
 *     value?: mixed, reason?: mixed, e?: \Throwable,
 * }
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

    /** @return list<self> none if the task is not a promise's */
    public static function inTask(callable $task): array
    {
        /** @var Variables $used */
        $used = self::variablesOf($task);
        $value = $used['value'] ?? $used['reason'] ?? $used['e'] ?? null;
        if (isset($used['handlers'])) {
            return self::inHandlers($used['id'] ?? self::REJECTED, $value, $used['handlers']);
        }
        $handler = [$used['p'] ?? null, $used['onFulfilled'] ?? null, $used['onRejected'] ?? null];
        return $handler[0] === null || ($handler[1] ?? $handler[2]) === null
            ? []
            : self::inHandlers($handler[1] === null ? self::REJECTED : self::FULFILLED, $value, [$handler]);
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
            /** @var list<Handler>|null $passedOn */
            $passedOn = self::variablesOf($handler[$outcome] ?? null)['handlers'] ?? null;
            $passedOn === null
                ? $reactions[] = new self($outcome, $value, $handler)
                : array_push($reactions, ...self::inHandlers($outcome, $value, $passedOn));
        }
        return $reactions;
    }

    /** @return array<mixed> what it uses, if it is a closure of Guzzle's promises */
    private static function variablesOf(mixed $callback): array
    {
        $function = $callback instanceof Closure ? new ReflectionFunction($callback) : null;
        return str_starts_with($function?->getClosureScopeClass()->name ?? '', 'GuzzleHttp\\Promise\\')
            ? $function?->getClosureUsedVariables() ?? []
            : [];
    }
}
