<?php

declare(strict_types=1);

namespace Scope\Adapters\Monolog;

use Monolog\Handler\HandlerInterface;
use Monolog\LogRecord;

/**
 * A buffering handler closes and resets the one that it wraps. This keeps that from a handler which others use.
 *
 * @internal
 */
final class SharedHandler implements HandlerInterface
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
}
