<?php

declare(strict_types=1);

namespace Scope\Adapters\Monolog;

use Monolog\Formatter\FormatterInterface;
use Monolog\Handler\FormattableHandlerInterface;
use Monolog\Handler\HandlerInterface;
use Monolog\LogRecord;

/**
 * A buffering handler closes and resets the one that it wraps. This keeps that from a handler which others use.
 *
 * @internal
 */
final class SharedHandler implements HandlerInterface, FormattableHandlerInterface
{
    public function __construct(private readonly HandlerInterface $target)
    {
    }

    public function isHandling(LogRecord $record): bool
    {
        return $this->target->isHandling($record);
    }

    public function handle(LogRecord $record): bool
    {
        return $this->target->handle($record);
    }

    public function handleBatch(array $records): void
    {
        $this->target->handleBatch($records);
    }

    public function close(): void
    {
    }

    public function setFormatter(FormatterInterface $formatter): HandlerInterface
    {
        $this->formattable()->setFormatter($formatter);
        return $this;
    }

    public function getFormatter(): FormatterInterface
    {
        return $this->formattable()->getFormatter();
    }

    private function formattable(): FormattableHandlerInterface
    {
        return $this->target instanceof FormattableHandlerInterface
            ? $this->target
            : throw new \UnexpectedValueException($this->target::class . ' has no formatter');
    }
}
