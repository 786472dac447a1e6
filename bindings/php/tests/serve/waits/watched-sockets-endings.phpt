--TEST--
A socket's listener may have its fiber dropped, or end the script with a fatal error
--FILE--
<?php
require __DIR__ . '/waits.inc';

function watch_readable(Closure $listener): array
{
    $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    fwrite($pair[1], 'x');
    Scope\watch_socket($pair[0], function () use ($pair, $listener) {
        fread($pair[0], 1);
        $listener($pair[0]);
    });
    return $pair;
}

watch_readable(function ($socket) {
    Scope\watch_socket($socket, null);
    try {
        Fiber::suspend();
    } finally {
        echo "unwound\n";
    }
});
watch_readable(fn () => print "the next is heard of\n");
(new Fiber(Scope\resume_waits(...)))->start();
Loop::turn(0);

register_shutdown_function(function () {
    echo "at shutdown: ";
    Loop::turn(0);
});
watch_readable(fn () => eval('function twice() {} function twice() {}'));
watch_readable(fn () => print "the next is heard of\n");
Loop::turn(0);
?>
--EXPECTF--
unwound
the next is heard of

Fatal error: Cannot redeclare %A
at shutdown: the next is heard of
