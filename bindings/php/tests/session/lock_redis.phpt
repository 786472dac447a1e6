--TEST--
The lock rule holds for redis with locking on
--EXTENSIONS--
session
igbinary
redis
--SKIPIF--
<?php
require __DIR__ . '/../servers.inc';
find_program('redis-server') || exit('skip needs redis-server');
?>
--FILE--
<?php
require __DIR__ . '/sessions.inc';
require __DIR__ . '/../servers.inc';

$socket = start_server('redis-server', '--port', '0', '--unixsocket', '{socket}', '--save', '');
ini_set('session.save_handler', 'redis');
session_save_path("unix://$socket");
try_locking('redis.session.locking_enabled');

ini_set('redis.session.locking_enabled', '1');
session_set_save_handler(new SessionTests\WrappingHandler(''));
$holder = scope_with_session('wrapped');
report_error(fn () => scope_with_session('wrapped'));
$holder = null;

$redis = new Redis();
$redis->connect($socket);
echo count($redis->keys('*_LOCK')), " locks left\n";
?>
--EXPECT--
RuntimeException: The session is active in another scope of this process, and its save handler locks it
[{"n":1},{"n":2}]
no error
[{"n":1},{"n":2}]
RuntimeException: The session is active in another scope of this process, and its save handler locks it
0 locks left
