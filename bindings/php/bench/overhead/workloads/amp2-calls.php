<?php

// Twenty pairs of coroutines, a client and a server, exchange lines of JSON over sockets.

declare(strict_types=1);

use Amp\Deferred;
use Amp\Loop;
use Amp\Promise;

require __DIR__ . '/check-mode.php';
require __DIR__ . '/../vendor/autoload.php';

const PAIRS = 20;

$receive = static fn (mixed $socket): Promise => Amp\call(static function () use ($socket): Generator {
    assert(is_resource($socket));
    $readable = new Deferred();
    $watcher = Loop::onReadable($socket, static fn () => $readable->resolve());
    yield $readable->promise();
    Loop::cancel($watcher);
    return json_decode((string) fgets($socket), true);
});

$calls = intdiv((int) $argv[1], PAIRS);
$answered = 0;
for ($pair = 0; $pair < PAIRS; $pair++) {
    [$client, $server] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0) ?: exit(1);
    Amp\asyncCall(static function () use ($server, $calls, $receive): Generator {
        for ($call = 0; $call < $calls; $call++) {
            fwrite($server, json_encode(['result' => yield $receive($server)]) . "\n");
        }
    });
    Amp\asyncCall(static function () use ($client, $calls, $receive, &$answered): Generator {
        for ($call = 0; $call < $calls; $call++) {
            $request = ['id' => $call, 'method' => 'echo'];
            fwrite($client, json_encode($request) . "\n");
            $answered += (int) ((yield $receive($client)) === ['result' => $request]);
        }
    });
}
Loop::run();
echo $answered === $calls * PAIRS ? 'done' : "$answered answers";
