--TEST--
ext/sockets suspends in blocking mode, with its usual results and timeouts
--EXTENSIONS--
sockets
--FILE--
<?php
require __DIR__ . '/waits.inc';

$pair = fn (int $type = SOCK_STREAM) => socket_create_pair(AF_UNIX, $type, 0, $both) ? $both : null;
$later = fn (Closure ...$steps) => new Child(fn () => array_map(fn ($step) => [usleep(1000), $step()], $steps));
$calls = [
    'accept, connect and read' => [function () use ($later) {
        socket_bind($listener = socket_create(AF_INET, SOCK_STREAM, 0), '127.0.0.1');
        socket_listen($listener);
        socket_getsockname($listener, $host, $port);
        $client = socket_create(AF_INET, SOCK_STREAM, 0);
        $later(fn () => socket_connect($client, 'localhost', $port), fn () => socket_write($client, "line\nrest"));
        return socket_read(socket_accept($listener), 100, PHP_NORMAL_READ);
    }, "line\n"],
    'MSG_WAITALL' => [function () use ($pair, $later) {
        [$a, $b] = $pair();
        $later(fn () => socket_write($b, 'ab'), fn () => socket_send($b, 'cde', 3, 0));
        return [socket_recv($a, $bytes, 4, MSG_WAITALL), $bytes];
    }, [4, 'abcd']],
    'datagrams' => [function () use ($pair, $later) {
        [$a, $b] = $pair(SOCK_DGRAM);
        $later(fn () => socket_write($b, 'ab'));
        return [socket_recv($a, $bytes, 4, MSG_WAITALL), $bytes];
    }, [2, 'ab']],
    'a write of more than fits' => [function () use ($pair) {
        [$a, $b] = $pair();
        $reader = new Child(fn () => socket_recv($b, $bytes, 2000000, MSG_WAITALL));
        return [socket_write($a, str_repeat('x', 2000000)), $reader->join()];
    }, [2000000, 2000000]],
    'SO_RCVTIMEO' => [function () use ($pair) {
        [$a, $b] = $pair();
        socket_set_option($a, SOL_SOCKET, SO_RCVTIMEO, ['sec' => 0, 'usec' => 5000]);
        return [socket_read($a, 1), socket_last_error($a)];
    }, [false, SOCKET_EAGAIN]],
    'select, which a sibling cannot close a socket under' => [function () use ($pair, $later) {
        [$a, $b] = $pair();
        $later(fn () => socket_close($a));
        $later(fn () => null, fn () => socket_write($b, 'x'));
        [$read, $none] = [[$a], null];
        return socket_select($read, $none, $none, 30);
    }, 1],
];
foreach ($calls as $name => [$call, $expected]) {
    check($name, request(fn () => suspends($call)), [true, $expected]);
}
check('a socket that does not block still does not', request(function () use ($pair) {
    socket_set_nonblock(($both = $pair())[0]);
    return suspends(fn () => socket_read($both[0], 1));
}), [false, false]);

$instance = new Scope\Instance();
[$a, $b] = request($pair, $instance);
check('another instance is refused', request(fn () => socket_write($a, 'x')), FOREIGN);
$stream = request(fn () => socket_export_stream($a), $instance);
check('as a stream too', request(fn () => fwrite($stream, 'x')), FOREIGN);
$instance->close();
check('closing the instance ends the connection', socket_read($b, 1), '');
report('sockets');
?>
--EXPECT--
sockets: 10 checks
