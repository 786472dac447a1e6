--TEST--
The lock rule holds for redis with locking on, and requests take turns
--EXTENSIONS--
session
igbinary
redis
--SKIPIF--
<?php
require __DIR__ . '/servers.inc';
find_program('redis-server') || exit('skip needs redis-server');
?>
--FILE--
<?php
require __DIR__ . '/sessions.inc';
require __DIR__ . '/servers.inc';
require __DIR__ . '/../serve/server.inc';

$socket = start_server('redis-server', '--port', '0', '--unixsocket', '{socket}', '--save', '');
ini_set('session.save_handler', 'redis');
session_save_path("unix://$socket");
try_locking('redis.session.locking_enabled');

ini_set('redis.session.locking_enabled', '1');
session_set_save_handler(new SessionTests\WrappingHandler(''));
$holder = scope_with_session('wrapped');
report_error(fn () => scope_with_session('wrapped'));
$holder = null;

$count = function () {
    open_session('turns');
    $seen = $_SESSION['n'] ?? 0;
    Fiber::suspend();
    $_SESSION['n'] = $seen + 1;
};
finish(...array_map(fn () => begin($count, new Client(suspends: true)), range(1, 5)));
echo json_encode(scope_with_session('turns')->run(fn () => $_SESSION)), "\n";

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
{"n":5}
0 locks left
