<?php

// As ../differential/worker.inc, but each request goes over HTTP to Swoole's server and its adapter.

namespace Differential;

use Scope\Adapters\Swoole\RequestCallback;
use Swoole\Coroutine;

spl_autoload_register(static function (string $class): void {
    if (str_starts_with($class, 'Scope\\Adapters\\')) {
        require __DIR__ . '/../../../adapters/src/' . strtr(substr($class, 15), '\\', '/') . '.php';
    }
});

const SENT = '/^(HTTP_|CONTENT_|REQUEST_METHOD|QUERY_STRING)/';

function ask(int $port, int $number, array $request): array
{
    $given = $request['server'];
    $lines = ["$given[REQUEST_METHOD] /$number" . (isset($given['QUERY_STRING']) ? "?$given[QUERY_STRING]" : '') . ' HTTP/1.0'];
    foreach (preg_grep('/^(HTTP_|CONTENT_)/', array_keys($given)) as $name) {
        $lines[] = strtr(preg_replace('/^HTTP_/', '', $name), '_', '-') . ": $given[$name]";
    }
    $socket = new Coroutine\Socket(AF_INET, SOCK_STREAM);
    $socket->connect('127.0.0.1', $port);
    $socket->sendAll(implode("\r\n", [...$lines, '', $request['body']]));
    for ($response = ''; ($piece = $socket->recv(65536, 5)) != ''; $response .= $piece) {
    }
    [$head, $body] = explode("\r\n\r\n", $response, 2) + ['', ''];
    return [(int) substr($head, 9, 3), array_slice(explode("\r\n", $head), 1), $body];
}

(function (string $jobs) {
    $requests = unserialize(file_get_contents($jobs));
    $server = new \Swoole\Http\Server('127.0.0.1', 0);
    $server->set(['worker_num' => 1, 'max_request' => 0, 'log_file' => '/dev/null']);
    $callbacks = [];
    foreach ($requests as $request) {
        $others = array_diff_key($request['server'], array_flip(preg_grep(SENT, array_keys($request['server']))));
        $callbacks[] = new RequestCallback($server, static fn () => include $_SERVER['SCRIPT_FILENAME'], $others);
    }
    $server->on('request', static fn ($in, $out) => $callbacks[substr($in->server['request_uri'], 1)]($in, $out));
    $server->on('workerStart', static function () use ($server, $requests, $jobs) {
        $ask = static fn (int $number) => ask($server->port, $number, array_values($requests)[$number]);
        file_put_contents($jobs, serialize(Coroutine\map(array_flip(array_keys($requests)), $ask)));
        $server->shutdown();
    });
    $server->start();
})(getenv('JOBS'));
