<?php

declare(strict_types=1);

namespace Scope\Adapters\Sentry;

use Sentry\EventHint;
use Sentry\Exception\FatalErrorException;
use Sentry\ExceptionMechanism;
use Sentry\Integration\FatalErrorListenerIntegration;
use Sentry\SentrySdk;

/**
 * Sentry looks for a fatal error in a shutdown function of the boot, which does not run for a request.
 *
 * @internal
 */
final class FatalError
{
    private const TYPES = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR;

    public static function report(): void
    {
        $error = error_get_last();
        // Sentry's exception handler has had an uncaught exception.
        if ($error === null || ($error['type'] & self::TYPES) === 0 || str_starts_with($error['message'], 'Uncaught ')) {
            return;
        }
        $hub = SentrySdk::getCurrentHub();
        $isWanted = (($hub->getClient()?->getOptions()->getErrorTypes() ?? 0) & $error['type']) !== 0;
        if ($isWanted && $hub->getIntegration(FatalErrorListenerIntegration::class) !== null) {
            $hub->captureException(
                new FatalErrorException($error['message'], 0, $error['type'], $error['file'], $error['line']),
                EventHint::fromArray(['mechanism' => new ExceptionMechanism(ExceptionMechanism::TYPE_GENERIC, false)]),
            );
        }
    }
}
