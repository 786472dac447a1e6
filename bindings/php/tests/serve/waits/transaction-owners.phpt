--TEST--
A transaction ends with the request that began it, in whichever of its scopes, and with no other
--FILE--
<?php
require __DIR__ . '/../server.inc';

new Scope\Instance();
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
stream_set_blocking($far, false);
$show = function (string $title) use ($far) {
    fread($far, 100);
    echo "$title: ", feof($far) ? 'shut down' : 'open', "\n";
};

$holder = begin(function () use ($near) {
    (new Scope())->run(fwrite(...), $near, "*1\r\n\$5\r\nMULTI\r\n");
    serve(fn () => null);
    Fiber::suspend();
});
$show('after a request inside it');
serve(function () {
    $own = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    fwrite($own[0], "*1\r\n\$5\r\nMULTI\r\n");
});
$show('after one with its own');
finish($holder);
$show('after its own');
?>
--EXPECT--
after a request inside it: open
after one with its own: open
after its own: shut down
