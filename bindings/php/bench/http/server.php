<?php

// Answers client.php until it has finished. Arguments: the loop, the kind of request, and a count.

declare(strict_types=1);

use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\Server;
use Scope\Adapters\React\ScopedLoop;

require __DIR__ . '/vendor/autoload.php';

[, $loop, $kind, $count] = $argv ?? [];
ScopedLoop::install($loop === 'react' ? new StreamSelectLoop() : null);
$server = new Server(static function (): void {
    echo 'Hello, ', is_string($_GET['name']) ? $_GET['name'] : '', "\n";
});
$server->listen($listener = new Listener('127.0.0.1:0'));

// Callgrind does not follow a child, so the client's work is not counted.
$command = [PHP_BINARY, '-n', __DIR__ . '/client.php', (string) $listener->getAddress(), $kind, $count];
$client = proc_open($command, [1 => ['pipe', 'w']], $pipes) ?: exit(2);
Loop::addReadStream($pipes[1], Loop::stop(...));
Loop::run();
echo $server->status()['answered'];
exit(proc_close($client));
