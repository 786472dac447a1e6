<?php

// The workloads of ./adapters. Usage: adapters-workloads.php NAME bare|adapted LIVE_SCOPES COUNT

declare(strict_types=1);

use Monolog\Handler\FingersCrossedHandler;
use Monolog\Handler\NullHandler;
use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use Revolt\EventLoop;
use Scope\Adapters;

error_reporting(E_ALL & ~E_DEPRECATED);
require __DIR__ . '/../adapters/vendor/autoload.php';

[, $name, $mode, $live, $count] = $argv;
$isAdapted = $mode === 'adapted';
$nothing = static function (): void {
};

if ($isAdapted) {
    match ($name) {
        'revolt', 'task', 'cancel' => Adapters\Revolt\ScopedDriver::install(),
        'react' => Adapters\React\ScopedLoop::install(new StreamSelectLoop()),
        'one_loop' => Adapters\React\ScopedLoop::install(),
        default => Adapters\install(),
    };
}
$tracer = $name === 'span' ? (new OpenTelemetry\SDK\Trace\TracerProvider())->getTracer('bench') : null;
if ($name === 'breadcrumb') {
    Sentry\init(['default_integrations' => false, 'max_breadcrumbs' => 1]);
}
$buffer = static fn ($target) => new FingersCrossedHandler($target, bufferSize: 10);
$logger = new Monolog\Logger(
    'bench',
    [$isAdapted ? new Adapters\Monolog\ScopedHandler(new NullHandler(), $buffer) : $buffer(new NullHandler())],
    [$isAdapted ? new Adapters\Monolog\ScopeIdProcessor() : new Monolog\Processor\UidProcessor()],
);
$holder = new Adapters\PerScope(static fn () => 1);
$map = new WeakMap();

$operation = match ($name) {
    'revolt', 'traced' => static fn () => EventLoop::defer($nothing),
    'react', 'one_loop' => static fn () => Loop::futureTick($nothing),
    'task' => static fn () => Amp\async(Amp\delay(...), 0),
    'span' => static function () use ($tracer): void {
        $span = $tracer->spanBuilder('work')->startSpan();
        $span->activate()->detach();
        $span->end();
    },
    'breadcrumb' => static fn () => Sentry\addBreadcrumb('bench', 'work'),
    'then' => static fn () => GuzzleHttp\Promise\Create::promiseFor(1)->then($nothing)->wait(),
    'record' => static fn () => $logger->info('work'),
    'holder' => $isAdapted ? static fn () => $holder->get() : static fn () => $map[Scope::getCurrent()] ??= 1,
    'cancel' => static function () use ($isAdapted, $nothing): void {
        $timer = ($scope = new Scope())->run(EventLoop::delay(...), 3600, $nothing);
        $isAdapted ? Scope\cancel($scope) : EventLoop::cancel($timer);
    },
};
$isReact = in_array($name, ['react', 'one_loop'], true);
// Revolt's run() ends with a collection, so {main} waits instead.
$turn = static function () use ($name, $isReact, $isAdapted): void {
    if ($isReact && !($isAdapted && $name === 'one_loop')) {
        Loop::futureTick(Loop::stop(...));
        Loop::run();
    } else {
        Amp\delay(0);
    }
};

// Each live scope has done the operation, and has a timer pending.
$scopes = [];
for ($i = 0; $i < $live; $i++) {
    ($scopes[] = new Scope())->run(static function () use ($operation, $isReact, $nothing): void {
        $operation();
        $isReact ? Loop::addTimer(3600, $nothing) : EventLoop::delay(3600, $nothing);
    });
    $i % 100 === 0 && $turn();
}
$turn();
$turn();

// A collection's cost follows the size of the heap, whatever is measured.
gc_disable();
for ($done = 0; $done < $count; $done += 100) {
    $scopes[0]->run(static function () use ($operation): void {
        for ($i = 0; $i < 100; $i++) {
            $operation();
        }
    });
    $turn();
}
$turn();
echo $done;
