<?php

declare(strict_types=1);

namespace Scope\Adapters\Guzzle;

use Closure;
use CurlHandle;
use GuzzleHttp\Handler\EasyHandle;
use GuzzleHttp\Psr7\Utils;
use GuzzleHttp\TransferStats;
use ReflectionFunction;
use Scope;
use Scope\Adapters\Enclosing;
use WeakMap;
use WeakReference;

/**
 * A shared curl handler advances every transfer in whichever scope is waiting. This takes a transfer's callbacks,
 * and with them its sink and its body, back to the scope that began it.
 *
 * @internal
 */
final class Transfer
{
    /** The request options that Guzzle calls when curl is done. It calls the others from curl's callbacks. */
    private const LAST_CALLBACKS = ['on_stats', 'on_trailers'];

    /** CURL_READFUNC_ABORT, which PHP lacks. Any other callback stops its transfer with -1. */
    private const READ_ABORT = 0x10000000;

    /** @var WeakMap<CurlHandle, self>|null the latest of each handle */
    private static ?WeakMap $ofHandles = null;

    /** @var WeakReference<Scope> a transfer that nobody advances must not keep its scope from ending */
    private readonly WeakReference $scope;

    private ?Scope $standIn = null;

    /** @var WeakReference<EasyHandle>|null Guzzle's record of the latest attempt, which holds this object */
    private ?WeakReference $easy = null;

    /** @var resource|null */
    private mixed $log = null;

    private function __construct()
    {
        $this->scope = WeakReference::create(Scope::getCurrent());
    }

    public static function install(): void
    {
        self::$ofHandles ??= new WeakMap();
    }

    /** Returns the callback that curl is to get for the option. */
    public static function adapt(CurlHandle $handle, int $option, Closure $callback): Closure
    {
        if (self::$ofHandles === null) {
            return $callback;
        }
        if ($option === \CURLOPT_HEADERFUNCTION) {
            $transfer = self::$ofHandles[$handle] = self::of($callback);
            if ($transfer->log !== null) {
                \curl_setopt($handle, \CURLOPT_STDERR, $transfer->log);
            }
        }
        return static function (CurlHandle $handle, mixed ...$args) use ($callback, $option): mixed {
            $transfer = self::$ofHandles[$handle] ?? null;
            try {
                return $transfer === null ? $callback($handle, ...$args) : $transfer->run($callback, $handle, ...$args);
            } catch (\Throwable $error) {
                $transfer === null ? throw $error : $transfer->fail($error);
                return $option === \CURLOPT_READFUNCTION ? self::READ_ABORT : -1;
            }
        };
    }

    /** Guzzle gives each transfer a closure for its headers, after all else. That holds its record of the transfer. */
    private static function of(Closure $onHeader): self
    {
        $easy = (new ReflectionFunction($onHeader))->getClosureUsedVariables()['easy'] ?? null;
        if (!$easy instanceof EasyHandle) {
            return new self();
        }
        // Whoever is waiting repeats a transfer that found its connection closed, with the same options.
        $transfer = $easy->options[self::class] ?? null;
        $transfer = $transfer instanceof self ? $transfer : self::begin($easy);
        $transfer->easy = WeakReference::create($easy);
        return $transfer;
    }

    private static function begin(EasyHandle $easy): self
    {
        $transfer = $easy->options[self::class] = new self();
        $transfer->holdLog($easy);
        foreach (self::LAST_CALLBACKS as $name) {
            if (\is_callable($callback = $easy->options[$name] ?? null)) {
                $easy->options[$name] = static fn (mixed ...$args): mixed => $transfer->run($callback, ...$args);
            }
        }
        return $transfer;
    }

    /** Guzzle 7 would throw it at whoever is waiting. If that is another scope, it rejects this transfer instead. */
    private function fail(\Throwable $error): void
    {
        $easy = $this->easy?->get();
        if ($easy === null || $this->scope->get() === Scope::getCurrent()) {
            throw $error;
        }
        $easy->createResponseException ??= $error;
    }

    /** curl writes to the stream of "debug" with no callback. One that prints or runs code gets it all at the end. */
    private function holdLog(EasyHandle $easy): void
    {
        $stream = $easy->options['debug'] ?? null;
        $type = \is_resource($stream) ? stream_get_meta_data($stream)['stream_type'] : null;
        if ($type !== 'Output' && $type !== 'user-space') {
            return;
        }
        $log = $this->log = Utils::tryFopen('php://temp', 'w+');
        $onStats = $easy->options['on_stats'] ?? null;
        $easy->options['on_stats'] = static function (TransferStats $stats) use ($log, $stream, $onStats): void {
            fflush($log);
            rewind($log);
            stream_copy_to_stream($log, $stream);
            ftruncate($log, 0);
            rewind($log);
            if (\is_callable($onStats)) {
                $onStats($stats);
            }
        };
    }

    private function run(callable $callback, mixed ...$args): mixed
    {
        $scope = $this->scope->get();
        if ($scope !== null) {
            return $scope->run($callback, ...$args);
        }
        // The transfer has to go on, as another scope may wait for its promise.
        $scope = $this->standIn ?? Enclosing::boot()->run(static fn (): Scope => new Scope());
        \assert($scope instanceof Scope);
        $this->standIn = $scope;
        $result = null;
        $scope->run(Scope\capture(...), static function () use ($callback, $args, &$result): void {
            $result = $callback(...$args);
        });
        return $result;
    }
}
