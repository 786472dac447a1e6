<?php

// For scope-server. Each instance and each request that is held leaves a file in $APP_DATA while it lasts.

declare(strict_types=1);

use React\EventLoop\Loop;
use React\Promise\Promise;

function wait(float $seconds): void
{
    React\Async\await(new Promise(static fn ($resolve) => Loop::addTimer($seconds, $resolve)));
}

$data = getenv('APP_DATA');
file_put_contents("$data/required", getmypid() . "\n", FILE_APPEND);

return static function () use ($data): Closure {
    $GLOBALS['instance'] = $instance = bin2hex(random_bytes(8));
    touch("$data/instance-$instance");
    file_put_contents("$data/counts", count(glob("$data/instance-*")) . "\n", FILE_APPEND);
    register_shutdown_function(unlink(...), "$data/instance-$instance");
    $_SERVER['FROM_BOOT'] = $_ENV['FROM_BOOT'] = 'booted';

    return static function () use ($data): void {
        if (isset($_GET['hold'])) {
            touch($held = "$data/held-" . bin2hex(random_bytes(8)));
            while (!file_exists("$data/go")) {
                clearstatcache();
                wait(0.01);
            }
            unlink($held);
        }
        if (isset($_GET['pause'])) {
            wait(0.01);
        }
        if (isset($_GET['compute'])) {
            hash_pbkdf2('sha256', 'password', 'salt', 5000);
        }
        if (isset($_GET['connect'])) {
            $socket = stream_socket_client("tcp://127.0.0.1:$_GET[connect]");
            echo fgets($socket);
            return;
        }
        if (isset($_GET['fatal'])) {
            eval('class Twice { function a() {} function A() {} }');
        }
        if (isset($_GET['leak'])) {
            $bytes = str_repeat('x', $_GET['leak'] << 20);
            isset($_GET['in_instance']) ? $GLOBALS['kept'] = $bytes : define('KEPT', $bytes);
        }
        if (isset($_GET['later'])) {
            fastcgi_finish_request();
            wait(0.3);
            touch("$data/later");
            return;
        }
        echo json_encode([
            'pid' => getmypid(),
            'instance' => $GLOBALS['instance'],
            'release' => basename(__DIR__),
            'server' => $_SERVER,
            'env' => $_ENV['FROM_BOOT'] ?? null,
            'opcache' => function_exists('opcache_is_script_cached') && opcache_get_status(false) !== false,
            'ini' => array_map(ini_get(...), $_GET['ini'] ?? []),
        ]);
    };
};
