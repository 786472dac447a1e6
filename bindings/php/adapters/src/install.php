<?php

declare(strict_types=1);

namespace Scope\Adapters;

use React\EventLoop\Loop;
use Revolt\EventLoop;

/**
 * Adapts each event loop that the project has. Call it before anything uses one.
 *
 * @throws \LogicException if a loop is already in use, or the project has none
 */
function install(): void
{
    $hasRevolt = class_exists(EventLoop::class);
    $hasReact = class_exists(Loop::class);
    if (!$hasRevolt && !$hasReact) {
        throw new \LogicException('There is no loop to adapt: require revolt/event-loop or react/event-loop');
    }
    if ($hasRevolt) {
        Revolt\ScopedDriver::install();
    }
    if ($hasReact) {
        React\ScopedLoop::install();
    }
}
