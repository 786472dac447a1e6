<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Fiber;
use Scope;
use Scope\Adapters\Enclosing;
use Scope\Cancelled;
use WeakMap;

/**
 * The loops' side of Scope\cancel(), and of a request that is stopped while its handler waits.
 *
 * @internal
 */
final class Cancellation
{
    /** The extension stops a cancelled request when its handler resumes five seconds later or more. */
    private const GRACE_NANOSECONDS = 5_050_000_000;

    /** @var WeakMap<Scope, array{int, int|float}> for each cancelled request, its handler's fiber and when to wake it */
    private static WeakMap $handlers;

    public static function install(): void
    {
        if (!isset(self::$handlers)) {
            self::$handlers = new WeakMap();
            Scope\on_cancel(self::cancel(...));
            if (function_exists('Scope\on_stop')) {
                Scope\on_stop(self::stop(...));
            }
        }
    }

    /** How long the caller may still wait, if it is the handler of a cancelled request. */
    public static function secondsLeft(int $runner): ?float
    {
        $request = Enclosing::request();
        [$handler, $deadline] = $request === null ? [null, 0] : self::$handlers[$request] ?? [null, 0];
        return $handler === $runner ? max(0, $deadline - hrtime(true)) / 1e9 : null;
    }

    /** @param list<Fiber<mixed, mixed, mixed, mixed>> $fibers its members and, last, a request's handler */
    private static function cancel(Scope $scope, ?\Throwable $reason, array $fibers): void
    {
        $cancelled = new Cancelled('The scope was cancelled', 0, $reason);
        $last = end($fibers);
        $handler = $last === false || in_array($last, Scope\members($scope), true) ? 0 : spl_object_id($last);
        self::$handlers[$scope] = [$handler, hrtime(true) + self::GRACE_NANOSECONDS];
        Callback::removeAll($scope, $cancelled);
        Wait::cancelAll($scope, $fibers, $cancelled);
    }

    /** @param Fiber<mixed, mixed, mixed, mixed>|null $handler */
    private static function stop(Scope $request, ?Fiber $handler): void
    {
        Wait::of($handler === null ? 0 : spl_object_id($handler))?->cancel(new Cancelled('The request was stopped'));
    }
}
