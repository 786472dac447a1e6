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
try_sessions($server, ['session.save_handler' => 'memcached', 'session.save_path' => $server->address, 'memcached.sess_locking' => '0']);

compare_with_cgi(__DIR__ . '/memcached-calls.inc', $server->address, ...$extensions);
try_ending($server, "(\$cache = new Memcached())->addServer('$server->address', 0); return fn () => \$cache->get('a');", ...$extensions);
report('server');
try_killing($memcached);
?>
--EXPECT--
Memcached: 34 checks
sessions: 8 checks
server: 6 checks
killed: 2 checks
