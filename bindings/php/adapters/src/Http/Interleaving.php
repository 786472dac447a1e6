<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Fiber;
use React\Promise\Deferred;
use Scope\Adapters\React\ScopedLoop;

use function React\Async\await;

/**
 * Whether a request may be suspended unasked. An application that never waits by choice may keep a request
 * in shared objects, so nothing runs in the middle of its handler. Once any handler has waited, blocking is
 * the danger: two workers could each wait for a lock that a suspended request of the other holds.
 *
 * @internal
 */
final class Interleaving
{
    private static bool $hasAnyWaited = false;
    private static bool $isForbidden = false;

    /**
     * Runs a request's fiber until it ends or waits.
     *
     * @param Fiber<mixed, mixed, mixed, mixed> $fiber
     * @return bool whether it waits
     */
    public static function start(Fiber $fiber, ServerExchange $exchange, bool $hasInstance): bool
    {
        self::$isForbidden = !self::$hasAnyWaited && !$hasInstance;
        try {
            $fiber->start($exchange);
        } finally {
            self::$isForbidden = false;
        }
        if ($fiber->isTerminated()) {
            return false;
        }
        self::$hasAnyWaited = true;
        return true;
    }

    public static function isForbidden(): bool
    {
        return self::$isForbidden;
    }

    /** Waits for a lock, and lets other requests run if that is allowed. */
    public static function sleep(float $seconds): void
    {
        if (self::$isForbidden) {
            usleep((int) ($seconds * 1e6));
            return;
        }
        $loop = ScopedLoop::install();
        if (!$loop->canSuspend()) {
            throw new \LogicException('A loop callback cannot wait for a session: wrap it in React\Async\async()');
        }
        $elapsed = new Deferred();
        $loop->addTimer($seconds, static fn () => $elapsed->resolve(null));
        await($elapsed->promise());
    }
}
