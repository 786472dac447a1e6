<?php

declare(strict_types=1);

namespace Example;

use React\EventLoop\Loop;
use React\Promise\Deferred;
use Scope;

use function React\Async\await;

/** All that the applications need to know to run under both Scope\serve() and php-fpm. */
final class Host
{
    private const LONGEST_WAIT_MS = 5000;

    private static ?object $onlyRequest = null;

    /** The identity of the current request, for a WeakMap. */
    public static function request(): object
    {
        return extension_loaded('scope') ? Scope::getCurrent() : self::$onlyRequest ??= new \stdClass();
    }

    /** On the event loop, other requests run meanwhile. */
    public static function sleep(float $seconds): void
    {
        if (PHP_SAPI !== 'cli') {
            usleep((int) ($seconds * 1e6));
            return;
        }
        $elapsed = new Deferred();
        Loop::addTimer($seconds, static fn () => $elapsed->resolve(null));
        await($elapsed->promise());
    }

    /** Stands for a call to a slow service, which takes as many milliseconds as ?wait= says. */
    public static function waitForIo(): void
    {
        $milliseconds = filter_var($_GET['wait'] ?? 0, FILTER_VALIDATE_INT);
        if ($milliseconds > 0) {
            self::sleep(min($milliseconds, self::LONGEST_WAIT_MS) / 1000);
        }
    }

    public static function dataPath(string $name): string
    {
        return (getenv('APP_DATA') ?: throw new \RuntimeException('APP_DATA must name a folder')) . "/$name";
    }
}
