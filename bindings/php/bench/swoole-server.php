<?php

// The server of ./swoole, in one process. It prints its port. Usage: swoole-server.php bare|adapter

declare(strict_types=1);

use Scope\Adapters\Swoole\RequestCallback;

spl_autoload_register(static function (string $class): void {
    require __DIR__ . '/../adapters/src/' . strtr(substr($class, strlen('Scope\\Adapters\\')), '\\', '/') . '.php';
});

$server = new Swoole\Http\Server('127.0.0.1', 0);
$server->set(['worker_num' => 1, 'max_request' => 0, 'log_file' => '/dev/null']);
$server->on('request', $argv[1] === 'adapter'
    ? new RequestCallback($server, static fn () => print("Hello, $_GET[name]\n"))
    : static fn ($request, $response) => $response->end("Hello, {$request->get['name']}\n"));
$server->on('workerStart', static fn () => print($server->port));
$server->start();
