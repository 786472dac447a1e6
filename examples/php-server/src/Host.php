<?php

declare(strict_types=1);

namespace Example;

use Closure;
use React\EventLoop\Loop;
use React\Promise\Deferred;
use Scope\Adapters\PerScope;

use function React\Async\await;

/** All that the applications need to know to run under both Scope\serve() and php-fpm. */
final class Host
{
    private const LONGEST_WAIT_MS = 5000;

    /**
     * Gives each request its own value, built on first use. Under php-fpm nothing outlives a request anyway.
     *
     * @template T
     * @param Closure(): T $create
     * @return Closure(): T
     */
    public static function perRequest(Closure $create): Closure
    {
        if (self::isLongLived()) {
            return (new PerScope($create))->get(...);
        }
        $value = null;
        return static function () use ($create, &$value) {
            return $value ??= $create();
        };
    }

    public static function isLongLived(): bool
    {
        return PHP_SAPI === 'scope' || PHP_SAPI === 'cli';
    }

    /** On the event loop, other requests run meanwhile. */
    public static function sleep(float $seconds): void
    {
        if (!self::isLongLived()) {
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
