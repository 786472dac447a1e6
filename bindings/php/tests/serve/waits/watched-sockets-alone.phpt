--TEST--
A script that watches sockets and makes no instance leaks nothing
--FILE--
<?php
// A build with LeakSanitizer is what notices.
Scope\enable_waits(fn () => null);
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
var_dump(Scope\watch_socket($near, fn () => null));
?>
--EXPECT--
bool(true)
