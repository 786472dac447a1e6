<?php

declare(strict_types=1);

namespace Scope\Adapters\Monolog;

use Monolog\LogRecord;
use Monolog\Processor\ProcessorInterface;
use Scope\Adapters\PerScope;

/** Adds to each record a random id that stands for its scope. It takes the place of UidProcessor. */
final class ScopeIdProcessor implements ProcessorInterface
{
    /** @var PerScope<non-empty-string> */
    private readonly PerScope $ids;

    /** @param string $key the id's name in the record's `extra` */
    public function __construct(private readonly string $key = 'uid')
    {
        $this->ids = new PerScope(static fn () => bin2hex(random_bytes(8)));
    }

    public function __invoke(LogRecord $record): LogRecord
    {
        $record->extra[$this->key] = $this->ids->get();
        return $record;
    }

    /** The current scope's id, for a response header or an error page. */
    public function getUid(): string
    {
        return $this->ids->get();
    }
}
