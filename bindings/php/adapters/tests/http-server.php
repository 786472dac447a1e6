<?php

// The server that HttpTest talks to. Arguments: the client timeout and the connection limit.

use React\EventLoop\Loop;
use React\Promise\Promise;
use Scope\Adapters\Http\Listener;
use Scope\Adapters\Http\Server;

// react/async 4.0 uses syntax that PHP 8.4 deprecates.
error_reporting(E_ALL & ~E_DEPRECATED);

require __DIR__ . '/../vendor/autoload.php';

$turn = static fn () => React\Async\await(new Promise(fn ($resolve) => Loop::addTimer(0.001, fn () => $resolve(null))));
$state = (object) ['handled' => 0, 'aborted' => 0];

$server = new Server(static function () use ($turn, $state, &$server): void {
    $page = $_GET['page'] ?? 'mirror';
    $state->handled += (int) ($page !== 'state');
    http_response_code((int) ($_GET['status'] ?? 200));
    foreach ($_GET['headers'] ?? [] as $header) {
        header($header, false);
    }
    switch ($page) {
        case 'mirror':
            echo json_encode(['server' => $_SERVER, 'get' => $_GET, 'post' => $_POST, 'cookie' => $_COOKIE]);
            break;
        case 'state':
            echo json_encode(['others' => $server->requests() - 1, 'peak' => memory_get_peak_usage()] + (array) $state);
            break;
        case 'whole':
            echo 'one two';
            break;
        case 'stream':
            foreach (['one ', 'two'] as $part) {
                echo $part;
                flush();
                $turn();
            }
            break;
        case 'linger':
            echo 'done';
            flush();
            while ($state->handled === 1) {
                $turn();
            }
            echo 'too much';
            break;
        case 'digest':
            echo hash_file('md5', 'php://input');
            break;
        case 'download':
            register_shutdown_function(static fn () => $state->aborted += connection_aborted());
            for ($piece = 0; $piece < $_GET['pieces']; $piece++) {
                echo str_repeat('x', 1 << 16);
            }
            break;
        case 'callback':
            Loop::futureTick(static fn () => print(str_repeat('x', 1 << 20)));
            $turn();
            break;
    }
}, ['SCRIPT_NAME' => '/index.php'], 64 << 20, (float) $argv[1]);
$server->listen($listener = new Listener('127.0.0.1:0', (int) $argv[2]));
fwrite(STDOUT, $listener->getAddress() . "\n");
// Ends with the test's process, even if that crashes.
Loop::addReadStream(STDIN, Loop::stop(...));
Loop::run();
