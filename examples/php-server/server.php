<?php

// A server of one's own, in one process and without instances. All requests share the application's objects.

declare(strict_types=1);

use Example\Options;
use React\EventLoop\Loop;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\RedisSessions;
use Scope\Adapters\Http\Server;

require __DIR__ . '/vendor/autoload.php';

Scope\Adapters\install();

try {
    $options = Options::parse(array_slice($argv, 1));
    if ($options === null) {
        exit(Options::USAGE);
    }
    if ($options->redis !== null) {
        session_set_save_handler(new RedisSessions($options->redis), false);
    }
    $handler = require $options->app;
    if (!$handler instanceof Closure) {
        throw new InvalidArgumentException("$options->app must return a Closure");
    }
    $listener = new Listener($options->listen, $options->connections);
} catch (Exception | ValueError $error) {
    fwrite(STDERR, $error->getMessage() . "\n");
    exit(2);
}

$server = new Server($handler, [
    'SCRIPT_NAME' => '/index.php',
    'SCRIPT_FILENAME' => dirname($options->app) . '/index.php',
]);
$server->listen($listener);

foreach ([SIGINT, SIGTERM] as $signal) {
    Loop::addSignal($signal, static fn () => $server->drain(seconds: 10));
}

fwrite(STDERR, 'Listening on ' . str_replace('tcp:', 'http:', (string) $listener->getAddress()) . "\n");
Loop::run();
