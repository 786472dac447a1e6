<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * The life of a worker.
 *
 * @internal
 */
enum Phase: string
{
    case Booting = 'booting';
    case Ready = 'ready';
    case Serving = 'serving';
    case Draining = 'draining';
}
