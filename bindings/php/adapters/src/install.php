<?php

declare(strict_types=1);

namespace Scope\Adapters;

/**
 * Adapts each event loop and library that the project has. Call it before anything uses one.
 *
 * @throws \LogicException if a loop is already in use, or the project has nothing to adapt
 */
function install(): void
{
    $adapters = [
        \Revolt\EventLoop::class => Revolt\ScopedDriver::class,
        \React\EventLoop\Loop::class => React\ScopedLoop::class,
        \OpenTelemetry\Context\Context::class => OpenTelemetry\ScopedContextStorage::class,
        \Sentry\SentrySdk::class => Sentry\ScopedRuntimeContexts::class,
        \GuzzleHttp\Promise\Utils::class => Guzzle\ScopedTaskQueue::class,
        'Illuminate\View\Factory' => Blade\ServiceProvider::class,
    ];
    $needed = array_filter($adapters, class_exists(...), ARRAY_FILTER_USE_KEY);
    if ($needed === []) {
        throw new \LogicException('There is nothing to adapt: require revolt/event-loop or react/event-loop');
    }
    foreach ($needed as $adapter) {
        $adapter::install();
    }
    Loop\Waits::install();
}
