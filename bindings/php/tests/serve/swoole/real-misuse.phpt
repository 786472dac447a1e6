--TEST--
A request that misuses Swoole ends alone
--SKIPIF--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';
skip_without_swoole();
?>
--FILE--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';

function beside_another(string $name, string $code): void
{
    with_swoole('Co\run(function () use (&$clients) {
            go(serve(...), function () { Co::sleep(0.05); echo "fine"; }, [], $clients["other"] = new Client());
            go(serve(...), function () { ' . $code . ' }, [], $clients["' . $name . '"] = new Client());
            Co::sleep(0.1);
            echo count(Swoole\Timer::list()), " timers left\n";
            Swoole\Timer::clearAll();
        });
        array_map(fn ($client, $name) => $client->show($name), $clients, array_keys($clients));
    ', 'display_errors=0', 'error_log=/dev/null');
}

beside_another('tick throws', 'Swoole\Timer::tick(1, fn () => throw new Exception()); Co::sleep(60);');
beside_another('tick exits', 'Swoole\Timer::tick(1, fn () => exit("bye")); Co::sleep(60);');
$pair = '$pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0); fwrite($pair[1], "x"); $_GET["own"] = "own";';
beside_another('reader throws', $pair . 'Swoole\Event::add($pair[0], fn () => throw new Exception()); Co::sleep(60);');
beside_another('writer exits', $pair . 'Swoole\Event::add($pair[1], fn () => null);
    Swoole\Event::set($pair[1], null, fn () => exit($_GET["own"]), SWOOLE_EVENT_WRITE);
    Co::sleep(60);');
beside_another('second loop', 'try { Co\run(fn () => print("ran")); } catch (Error $error) { echo $error->getMessage(); }');
beside_another('one socket', '$pair = swoole_coroutine_socketpair(AF_UNIX, SOCK_STREAM, 0);
    go(fn () => $pair[0]->recv(1, 0.01));
    $pair[0]->recv(1);');
?>
--EXPECT--
0 timers left
other: 200 [] fine
tick throws: 500 [] 
0 timers left
other: 200 [] fine
tick exits: 200 [] bye
0 timers left
other: 200 [] fine
reader throws: 500 [] 
0 timers left
other: 200 [] fine
writer exits: 200 [] own
0 timers left
other: 200 [] fine
second loop: 200 [] Cannot run Swoole's event loop inside a coroutine
0 timers left
other: 200 [] fine
one socket: 500 [] 
