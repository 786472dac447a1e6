<?php

// The server of bodies.php. It prints its address, and ends with its input. Its argument is its public folder.

declare(strict_types=1);

use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use Scope\Adapters\Http\InstancePool;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\Server;
use Scope\Adapters\Http\StaticFiles;
use Scope\Adapters\React\ScopedLoop;

require __DIR__ . '/vendor/autoload.php';

$handler = static function (): void {
    $size = (int) filter_input(INPUT_GET, 'size');
    $path = (string) filter_input(INPUT_SERVER, 'REQUEST_URI');
    if (str_starts_with($path, '/lines')) {
        for ($line = str_repeat('x', 100); $size > 0; $size -= 100) {
            echo $line;
        }
        return;
    }
    echo match (true) {
        str_starts_with($path, '/string') => str_repeat('x', $size),
        is_array($_FILES['file'] ?? null) => json_encode($_FILES['file']['size']),
        is_string($_POST['text'] ?? null) => strlen($_POST['text']),
        default => strlen((string) file_get_contents('php://input')),
    };
};

ScopedLoop::install(new StreamSelectLoop());
$server = new Server(new InstancePool(static fn () => $handler), files: new StaticFiles($argv[1] ?? ''));
$server->listen($listener = new Listener('127.0.0.1:0'));
echo $listener->getAddress(), "\n";
Loop::addReadStream(STDIN, Loop::stop(...));
Loop::run();
