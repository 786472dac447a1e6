--TEST--
Persistent sockets are lent too, and may be closed by anyone
--FILE--
<?php
require __DIR__ . '/../server.inc';

$listener = stream_socket_server('tcp://127.0.0.1:0');
$address = stream_socket_get_name($listener, false);
$names = [];
$connect = function () use ($address, &$names) {
    $socket = pfsockopen("tcp://$address");
    echo $names[stream_socket_get_name($socket, false)] ??= count($names) + 1;
    return $socket;
};
$twice = function () use ($connect) {
    $connect();
    Fiber::suspend();
    $connect();
};
together(first: $twice, second: $twice);
together(reused: $twice, reused_too: $twice);
serve(function () use ($connect, &$kept) {
    $kept = $connect();
})->show('kept');
together(other: $twice, new: $twice);
fclose($kept);
together(closes: fn () => fclose($connect()));
together(last: $twice, new: $twice);
?>
--EXPECT--
first: 200 [] 11
second: 200 [] 22
reused: 200 [] 22
reused_too: 200 [] 11
kept: 200 [] 1
other: 200 [] 22
new: 200 [] 33
closes: 200 [] 3
last: 200 [] 22
new: 200 [] 44
