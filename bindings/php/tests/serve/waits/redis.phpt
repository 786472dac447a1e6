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

// What a request does, and whether it leaves the connection fit for the next.
$programs = [
    [$predis, fn ($client) => $client->multi(), false],
    [$predis, fn ($client) => $client->executeRaw(['Multi']), false],
    [$predis, fn ($client) => $client->watch('key'), false],
    [$predis, fn ($client) => [$client->watch('key'), outcome(fn () => $client->discard())], false],
    [$predis, fn ($client) => $client->subscribe('news'), false],
    [$predis, fn ($client) => [$client->psubscribe('n*'), $client->unsubscribe()], false],
    [$predis, fn ($client) => $client->pipeline(fn ($pipe) => $pipe->set('key', 'value')->multi()), false],
    [$predis, fn ($client) => $client->transaction(['watch' => 'key'], fn ($transaction) => $transaction->set('key', 1)), true],
    [$predis, fn ($client) => [$client->multi(), $client->discard()], true],
    [$predis, fn ($client) => [$client->watch('key'), $client->unwatch()], true],
    [$predis, fn ($client) => [$client->subscribe('news'), $client->unsubscribe()], true],
    [$predis, fn ($client) => [$client->multi(), $client->disconnect()], true],
    [$predis, fn ($client) => $client->set('key', "*1\r\n\$5\r\nMULTI\r\n"), true],
    [$redis, fn ($client) => $client->watch('key'), false],
    [$redis, fn ($client) => $client->pipeline(), false],
    [$redis, fn ($client) => $client->rawCommand('MULTI'), false],
    [$redis, fn ($client) => [$client->setOption(Redis::OPT_READ_TIMEOUT, 0.01), outcome(fn () => $client->subscribe(['news'], 'time'))], false],
    [$redis, fn ($client) => [$client->watch('key'), $client->multi()->set('key', 1)->exec()], true],
    [$redis, fn ($client) => [$client->watch('key'), $client->unwatch()], true],
    [$redis, fn ($client) => [$client->watch('key'), $client->close()], true],
    [$redis, fn ($client) => $client->pipeline()->multi()->set('key', 1)->exec()->exec(), true],
    [$redis, fn ($client) => $client->multi(Redis::PIPELINE)->set('key', 1)->exec(), true],
];
foreach ($programs as $number => [$driver, $program, $is_fit]) {
    [$instance, $client] = $driver->connected();
    request(fn () => $program($client) && null, $instance);
    check("program $number on an instance's connection", $instance->isReusable(), $is_fit);
}

request(fn () => $predis->connect(true)->multi(), null);
check('a persistent one is not lent inside MULTI', request(fn () => $predis->echo($predis->connect(true), 'own')), 'own');
$shared = $predis->connect();
$holder = new Request(fn () => [$shared->multi(), Fiber::suspend()]);
check("a request stays out of another's MULTI", request(fn () => $shared->set('queued', 1)), IN_TRANSACTION);
$holder->fiber->resume();
$next = fn () => request(fn () => $shared->exists('queued'));
check("the root's connection is then closed", [$holder->instance->isReusable(), $next(), $next()], [false, '~^Predis.*ConnectionException~', 0]);
($shared = $redis->connect())->select(1);
request(fn () => $shared->watch('key'));
$redis->connect()->multi()->select(1)->set('key', 'changed')->exec();
check("a WATCH left on the root's is ended", request(fn () => $shared->multi()->get('key')->exec()), ['changed']);
report('transactions');

$settings = ['session.save_handler' => 'redis', 'session.save_path' => "unix://$server->address"];
try_sessions($server, $settings + ['redis.session.locking_enabled' => '0']);

$holder = new Request(fn () => $redis->connect()->blPop('news', 30));
check('one request wakes another', [request(fn () => $redis->connect()->lPush('news', 'hi')), $holder->finish()], [1, ['news', 'hi']]);

[$instance, $connection] = $redis->connected();
check("a sibling may assign to a waiting scan's cursor", $redis->stalled(function () use ($connection) {
    $child = new Child(function () use ($connection, &$cursor) {
        return is_array($connection->scan($cursor));
    });
    $cursor = str_repeat('x', mt_rand(10, 20));
    return [$child->join(), is_int($cursor)];
}, $instance)->finish(), [true, true]);

compare_with_cgi(__DIR__ . '/redis-calls.inc', $server->address, ...$extensions);
try_ending($server, "(\$redis = new Redis())->connect('$server->address'); return fn () => \$redis->ping();", ...$extensions);
report('server');
try_killing($redis, $predis);
?>
--EXPECT--
Redis: 40 checks
Predis: 33 checks
transactions: 26 checks
sessions: 8 checks
server: 8 checks
killed: 3 checks
