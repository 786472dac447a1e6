<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Closure;
use Fiber;
use React\EventLoop\Loop;
use ReflectionFiber;
use ReflectionFunction;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver;
use Scope;
use Scope\Adapters\React\RevoltLoop;
use Scope\Adapters\React\ScopedLoop;
use Scope\Adapters\Revolt\ScopedDriver;

/**
 * Lets the blocking calls of instances suspend, on each loop that the project has.
 *
 * @internal
 */
final class Waits
{
    private static ?self $installed = null;

    /** @var resource */
    private readonly mixed $stream;
    private ?string $watcher = null;

    private function __construct(private readonly ?Driver $revolt, private readonly ?ScopedLoop $react)
    {
        $this->stream = Scope\enable_waits($this->watch(...), $this->ownsFiber(...));
    }

    public static function install(): void
    {
        $revolt = class_exists(EventLoop::class) ? ScopedDriver::bareDriver() : null;
        $react = class_exists(Loop::class) ? ScopedLoop::install() : null;
        if (function_exists('Scope\enable_waits') && ($revolt ?? $react) !== null) {
            self::$installed ??= new self($revolt, $react);
        }
    }

    /** A watcher that stayed would keep the loop from ending. */
    private function watch(bool $isNeeded): void
    {
        if ($this->revolt !== null) {
            $this->watcher ??= $this->revolt->onReadable($this->stream, static fn () => Scope\resume_waits());
            $isNeeded ? $this->revolt->enable($this->watcher) : $this->revolt->disable($this->watcher);
        }
        $loop = $this->react?->inner;
        if ($loop !== null && !$loop instanceof RevoltLoop) {
            $isNeeded
                ? $loop->addReadStream($this->stream, static fn () => Scope\resume_waits())
                : $loop->removeReadStream($this->stream);
        }
    }

    /**
     * The fibers of our own server, those of Revolt, and so of Amp, and those of React\Async\async().
     * Null leaves any other to whoever started it.
     */
    private function ownsFiber(bool $hasCalledServe): ?bool
    {
        $fiber = Fiber::getCurrent();
        if ($fiber === null || $this->react?->canSuspend() === false) {
            return false;
        }
        $body = (new ReflectionFiber($fiber))->getCallable();
        if (!$body instanceof Closure) {
            return null;
        }
        $function = new ReflectionFunction($body);
        $isOurs = $hasCalledServe && str_starts_with($function->getClosureScopeClass()->name ?? '', 'Scope\\Adapters\\Http\\');
        return $isOurs || $function->getClosureThis() instanceof Driver || (
            function_exists('React\Async\async')
            && $function->getFileName() === (new ReflectionFunction('React\Async\async'))->getFileName()
        ) ?: null;
    }
}
