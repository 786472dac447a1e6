<?php

declare(strict_types=1);

namespace Scope\Adapters\Sentry;

use Sentry\State\RuntimeContext;

/**
 * One scope's place for a context, which Sentry may end and start again.
 *
 * @internal
 */
final class ContextHolder
{
    public ?RuntimeContext $context = null;
    public bool $isStarting = false;
}
