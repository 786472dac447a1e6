--TEST--
PDO's persistent PostgreSQL connections are lent, and survive an outage
--EXTENSIONS--
pdo
pdo_pgsql
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('initdb', 'setpriv');
?>
--FILE--
<?php
require __DIR__ . '/../databases.inc';

$target = start_postgresql();
$connect = function (string $more = '') use ($target) {
    $options = [PDO::ATTR_PERSISTENT => true];
    $dsn = "pgsql:$target $more";
    $pdo = match (PHP_VERSION_ID < 80400 ? 0 : ++$GLOBALS['count'] % 3) {
        0 => new PDO($dsn, options: $options),
        1 => new Pdo\Pgsql($dsn, options: $options),
        2 => Pdo\Pgsql::connect($dsn, options: $options),
    };
    return fn ($sql) => $pdo->query($sql)->fetch()[0] ?? null;
};
$count = 0;
try_lending($connect, 'SELECT pg_backend_pid()');

echo "A connection that died, and cannot be replaced:\n";
$admin = new PDO("pgsql:$target");
$admin->exec('CREATE ROLE guest LOGIN');
$asks = fn () => print $connect('user=guest')('SELECT 1');
serve($asks)->show();
$admin->exec('ALTER ROLE guest NOLOGIN');
$admin->exec("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'guest'");
serve(fn () => report_error($asks)); // libpq notices only now
serve(fn () => report_error($asks))->show();
$admin->exec('ALTER ROLE guest LOGIN');
serve($asks)->show();
?>
--EXPECTF--
first: 200 [] 1 has 1;
second: 200 [] 2 has 1;
reused: 200 [] 2 has 0;
reused_too: 200 [] 1 has 0;
beside_others: 200 [] 1 has 0;
kept: 200 [] 1 has 0;
other: 200 [] 2 has 0;
new: 200 [] 3 has 0;
A connection that died, and cannot be replaced:
response: 200 [] 1
response: 200 [] PDOException: %s is not permitted to log in
response: 200 [] 1
