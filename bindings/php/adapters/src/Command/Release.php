<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * The code that one generation of workers runs, with all links resolved.
 *
 * @internal
 */
final class Release
{
    /** Whether one of its workers has booted. Until then the others wait, as they would only fail alike. */
    public bool $hasBooted = false;

    /** @param list<string> $command starts a worker */
    public function __construct(public readonly string $app, public readonly array $command)
    {
    }
}
