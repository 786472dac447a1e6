<?php

// Answers client.php until it has finished. Arguments: the loop, the kind of request, and a count.

declare(strict_types=1);

use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use Scope\Adapters\Http\AccessLog;
use Scope\Adapters\Http\InstancePool;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\Server;
use Scope\Adapters\Http\StaticFiles;
use Scope\Adapters\React\ScopedLoop;

require __DIR__ . '/vendor/autoload.php';

[, $loop, $kind, $count] = $argv ?? [];
ScopedLoop::install($loop === 'react' ? new StreamSelectLoop() : null);
Scope\Adapters\install();
$handler = static function (): void {
    echo 'Hello, ', is_string($_GET['name']) ? $_GET['name'] : '', "\n";
};
$server = $kind !== 'equipped' ? new Server($handler, clientTimeout: 900) : new Server(
    new InstancePool(static fn () => $handler),
    ['SCRIPT_NAME' => '/index.php'],
    environment: array_fill_keys(array_map(static fn (int $number) => "SETTING_$number", range(1, 30)), 'value'),
    files: new StaticFiles(__DIR__),
    accessLog: new AccessLog('/dev/null'),
);
$server->listen($listener = new Listener('127.0.0.1:0', 1000));

// Callgrind does not follow a child, so the client's work is not counted.
$command = [PHP_BINARY, '-n', __DIR__ . '/client.php', (string) $listener->getAddress(), $kind, $count];
$client = proc_open($command, [1 => ['pipe', 'w']], $pipes) ?: exit(2);
Loop::addReadStream($pipes[1], Loop::stop(...));
Loop::run();
echo $server->status()['answered'];
exit(proc_close($client));
