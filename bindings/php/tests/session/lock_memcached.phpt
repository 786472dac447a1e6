--TEST--
The lock rule holds for memcached with locking on
--EXTENSIONS--
session
igbinary
msgpack
memcached
--SKIPIF--
<?php
require __DIR__ . '/../servers.inc';
find_program('memcached') || exit('skip needs memcached');
?>
--FILE--
<?php
require __DIR__ . '/sessions.inc';
require __DIR__ . '/../servers.inc';

$socket = start_server('memcached', '--unix-socket={socket}', '--user=root');
ini_set('session.save_handler', 'memcached');
session_save_path($socket);
try_locking('memcached.sess_locking');
?>
--EXPECT--
RuntimeException: The session is active in another scope of this process, and its save handler locks it
[{"n":1},{"n":2}]
no error
[{"n":1},{"n":2}]
