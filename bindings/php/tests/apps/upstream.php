<?php

declare(strict_types=1);

// The service that both projects call. GET /?seconds=S&text=T answers T after S seconds.

use React\EventLoop\Loop;
use React\Socket\ConnectionInterface;
use React\Socket\SocketServer;

require __DIR__ . '/symfony/vendor/autoload.php';

function answer(ConnectionInterface $client, string $head): void
{
    parse_str((string) parse_url(explode(' ', $head)[1] ?? '', PHP_URL_QUERY), $query);
    $text = is_string($query['text'] ?? null) ? $query['text'] : '';
    $send = static fn () => $client->write(
        "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: " . strlen($text) . "\r\n\r\n$text",
    );
    $seconds = (float) ($query['seconds'] ?? 0);
    $seconds > 0 ? Loop::addTimer($seconds, $send) : $send();
}

$server = new SocketServer($argv[1], ['tcp' => ['backlog' => 1024]]);
$server->on('connection', static function (ConnectionInterface $client): void {
    $received = '';
    $client->on('data', static function (string $bytes) use ($client, &$received): void {
        $received .= $bytes;
        if (str_ends_with($received, "\r\n\r\n")) {
            answer($client, $received);
            $received = '';
        }
    });
});
