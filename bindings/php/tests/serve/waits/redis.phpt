--TEST--
php-redis, its session handler and Predis suspend, and no answer or transaction crosses
--EXTENSIONS--
posix
igbinary
redis
session
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('redis-server');
stream_resolve_include_path('Predis/autoload.php') || exit('skip needs Predis');
?>
--FILE--
<?php
require __DIR__ . '/drivers.inc';
require 'Predis/autoload.php';

$server = Daemon::of('redis-server', '--port', '0', '--unixsocket', '{socket}', '--save', '');
$extensions = ['posix', 'igbinary', 'redis'];
try_driver($redis = new Driver(
    'Redis',
    $server,
    function (bool $persists) use ($server) {
        $redis = new Redis();
        $persists ? $redis->pconnect($server->address) : $redis->connect($server->address);
        return $redis;
    },
    fn (Redis $redis, string $word) => $redis->echo($word),
    fn (Redis $redis) => $redis->close(),
    fn (Redis $redis) => $redis->multi(),
));
try_driver($predis = new Driver(
    'Predis',
    $server,
    function (bool $persists) use ($server) {
        $client = new Predis\Client(['scheme' => 'unix', 'path' => $server->address, 'persistent' => $persists]);
        $client->connect();
        return $client;
    },
    fn (Predis\Client $client, string $word) => $client->echo($word),
));

$settings = ['session.save_handler' => 'redis', 'session.save_path' => "unix://$server->address"];
try_sessions($server, $settings + ['redis.session.locking_enabled' => '0']);

$holder = new Request(fn () => $redis->connect()->blPop('news', 30));
check('one request wakes another', [request(fn () => $redis->connect()->lPush('news', 'hi')), $holder->finish()], [1, ['news', 'hi']]);

compare_with_cgi(__DIR__ . '/redis-calls.inc', $server->address, ...$extensions);
try_ending($server, "(\$redis = new Redis())->connect('$server->address'); return fn () => \$redis->ping();", ...$extensions);
report('server');
try_killing($redis, $predis);
?>
--EXPECT--
Redis: 40 checks
Predis: 33 checks
sessions: 8 checks
server: 7 checks
killed: 3 checks
