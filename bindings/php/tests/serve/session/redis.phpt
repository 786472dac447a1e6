--TEST--
Requests take turns with a session that redis locks
--EXTENSIONS--
session
igbinary
redis
--SKIPIF--
<?php
require __DIR__ . '/../../servers.inc';
find_program('redis-server') || exit('skip needs redis-server');
?>
--FILE--
<?php
require __DIR__ . '/../../session/sessions.inc';
require __DIR__ . '/../../servers.inc';
require __DIR__ . '/../server.inc';

ob_start();
$socket = start_server('redis-server', '--port', '0', '--unixsocket', '{socket}', '--save', '');
ini_set('session.save_handler', 'redis');
session_save_path("unix://$socket");
ini_set('redis.session.locking_enabled', '1');
session_set_save_handler(new SessionTests\WrappingHandler(''));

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
{"n":5}
0 locks left
