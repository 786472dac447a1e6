<?php

declare(strict_types=1);

namespace Scope\Adapters\Monolog;

use Closure;
use Monolog\Formatter\FormatterInterface;
use Monolog\Handler\BufferHandler;
use Monolog\Handler\HandlerInterface;
use Monolog\LogRecord;
use Monolog\ResettableInterface;
use Scope\Adapters\PerScope;

/** Keeps a buffering handler for each scope in front of one shared handler, and flushes it when the scope ends. */
final class ScopedHandler implements HandlerInterface, ResettableInterface
{
    /** @var PerScope<HandlerInterface> */
    private readonly PerScope $buffers;
    private readonly SharedHandler $shared;

    /** @param Closure(HandlerInterface): HandlerInterface $buffer builds a scope's handler around its argument */
    public function __construct(HandlerInterface $target, Closure $buffer)
    {
        $shared = $this->shared = new SharedHandler($target);
        $this->buffers = new PerScope(
            static fn () => self::withoutShutdownFunction($buffer($shared)),
            static fn (HandlerInterface $own) => $own->close(),
        );
        $this->buffers->endLast();
    }

    public function isHandling(LogRecord $record): bool
    {
        return $this->buffers->get()->isHandling($record);
    }

    public function handle(LogRecord $record): bool
    {
        return $this->buffers->get()->handle($record);
    }

    public function handleBatch(array $records): void
    {
        $this->buffers->get()->handleBatch($records);
    }

    /** Flushes the current scope's buffer. The target stays open for the other scopes. */
    public function close(): void
    {
        if ($this->buffers->has()) {
            $this->buffers->get()->close();
        }
    }

    /** Resets the current scope's buffer alone. */
    public function reset(): void
    {
        if ($this->buffers->has() && ($own = $this->buffers->get()) instanceof ResettableInterface) {
            $own->reset();
        }
    }

    /** The formatter is the target's, as it is for Monolog's own wrappers. */
    public function setFormatter(FormatterInterface $formatter): self
    {
        $this->shared->setFormatter($formatter);
        return $this;
    }

    public function getFormatter(): FormatterInterface
    {
        return $this->shared->getFormatter();
    }

    /** BufferHandler::handle() registers one, which outside a request would keep every scope's buffer for good. */
    private static function withoutShutdownFunction(HandlerInterface $handler): HandlerInterface
    {
        if ($handler instanceof BufferHandler) {
            (new \ReflectionProperty(BufferHandler::class, 'initialized'))->setValue($handler, true);
        }
        // Handlers have no common way to show those that they wrap.
        foreach ($handler instanceof SharedHandler ? [] : (array) $handler as $property) {
            foreach (\is_array($property) ? $property : [$property] as $inner) {
                if ($inner instanceof HandlerInterface) {
                    self::withoutShutdownFunction($inner);
                }
            }
        }
        return $handler;
    }
}
