<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Amp\Future\UnhandledFutureError;
use Closure;
use Scope;
use Scope\Adapters\Enclosing;
use Scope\Cancelled;

/**
 * What becomes of an exception that is about to reach the loop.
 *
 * @internal
 */
final class Failure
{
    /** Fails the request that $scope is part of. Outside a request, it throws on all but a Cancelled. */
    public static function contain(Scope $scope, \Throwable $error): void
    {
        if (self::isCancelledTask($error) || ($error instanceof Cancelled && Scope\is_cancelled($scope))) {
            return;
        }
        $request = $scope->run(Enclosing::request(...));
        if ($request instanceof Scope) {
            $scope->run(error_log(...), "Uncaught in a request's loop callback: $error");
            Scope\cancel($request, $error);
        } elseif (!$error instanceof Cancelled) {
            throw $error;
        }
    }

    /** Runs a loop. stream_select() throws for a stream that was closed while it was watched, which ends the run. */
    public static function containClosedStreams(Closure $run): void
    {
        while (true) {
            try {
                Scope::getRootScope()->run($run);
                return;
            } catch (\TypeError | \ValueError $error) {
                $isOfSelect = ($error->getTrace()[0]['function'] ?? null) === 'stream_select';
                $scopes = $isOfSelect ? Callback::removeClosed() : [];
                if ($scopes === []) {
                    throw $error;
                }
                foreach ($scopes as $scope) {
                    self::contain($scope, $error);
                }
            }
        }
    }

    /** Amp reports a failed task that nobody awaits, but nobody has to await a cancelled one. */
    private static function isCancelledTask(\Throwable $error): bool
    {
        return $error instanceof UnhandledFutureError && $error->getPrevious() instanceof Cancelled;
    }
}
