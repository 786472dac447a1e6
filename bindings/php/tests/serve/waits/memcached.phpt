--TEST--
Memcached and its session handler suspend, and no answer crosses
--EXTENSIONS--
posix
igbinary
msgpack
memcached
session
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('memcached');
?>
--FILE--
<?php
require __DIR__ . '/drivers.inc';

$server = Daemon::of('memcached', '-u', posix_getpwuid(posix_geteuid())['name'], '-t', '1', '-s', '{socket}');
$extensions = ['posix', 'igbinary', 'msgpack', 'memcached'];
try_driver($memcached = new Driver(
    'Memcached',
    $server,
    function (bool $persists) use ($server) {
        $cache = $persists ? new Memcached('pool') : new Memcached();
        $cache->getServerList() || $cache->addServer($server->address, 0);
        return $cache;
    },
    fn (Memcached $cache, string $word) => $cache->set($word, $word) ? $cache->get($word) : false,
    fn (Memcached $cache) => $cache->quit(),
));

// Objects of one pool share a memcached_st. If one closes its socket under the other's wait, and the
// number comes back ready, libmemcached aborts.
$quit = function (Memcached $cache) use ($memcached, $server) {
    $server->thaw();
    $cache->quit();
    $other = $memcached->connect();
    $other->getDelayed(['a']);
    usleep(20_000);
    return 'quit';
};
$afterCancelling = fn (Closure $work) => new Child(fn () => [outcome(fn () => sleep(100)), $work()][1]);
$server->freeze();
(new Request(function () use ($memcached, $afterCancelling, $quit, &$children) {
    [$first, $second] = [$memcached->connect(true), $memcached->connect(true)];
    $children = [$afterCancelling(fn () => $first->set('a', 1)), $afterCancelling(fn () => $quit($second))];
    exit;
}))->finish();
Loop::until(fn () => $children[0]->fiber->isTerminated() && $children[1]->fiber->isTerminated());
check("a spoiled instance's fibers still take turns", $children[1]->result, 'quit');

final class Library
{
    public static function cache(): Memcached
    {
        return new Memcached('pool');
    }
}
Scope\share(Library::class);
$instance = new Scope\Instance();
[$own, $shared] = request(fn () => [$memcached->connect(true), Library::cache()], $instance);
$request = $memcached->stalled(fn () => $own->set('a', 2), $instance);
check("the root's object keeps out of an instance's call", [outcome($shared->quit(...)), $request->finish()], [BUSY, true]);
report('pools');

try_sessions($server, ['session.save_handler' => 'memcached', 'session.save_path' => $server->address, 'memcached.sess_locking' => '0']);

compare_with_cgi(__DIR__ . '/memcached-calls.inc', $server->address, ...$extensions);
try_ending($server, "(\$cache = new Memcached())->addServer('$server->address', 0); return fn () => \$cache->get('a');", ...$extensions);
report('server');
try_killing($memcached);
?>
--EXPECT--
Memcached: 34 checks
pools: 2 checks
sessions: 8 checks
server: 6 checks
killed: 2 checks
