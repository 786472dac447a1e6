--TEST--
ext/pgsql's connections and default link are one request's at a time
--EXTENSIONS--
pgsql
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('initdb', 'setpriv');
?>
--FILE--
<?php
require __DIR__ . '/../databases.inc';

$target = start_postgresql();
try_lending(function () use ($target) {
    $link = pg_pconnect($target);
    return fn ($sql) => pg_fetch_row(pg_query($link, $sql))[0] ?? null;
}, 'SELECT pg_backend_pid()');

echo "Connecting twice gives a request its own link again, which is its default:\n";
$twice = function () use ($target) {
    $link = pg_connect($target);
    Fiber::suspend();
    $default = pg_fetch_row(@pg_query('SELECT pg_backend_pid()'))[0];
    echo json_encode([numbered(pg_get_pid($link)), numbered($default), $link === pg_connect($target)]);
};
together(first: $twice, second: $twice, neither: fn () => report_error(fn () => @pg_query('SELECT 1')));

echo "Also where pg_pconnect() may not persist:\n";
echo php([...loading('pgsql'), ...with_scope(), 'pgsql.allow_persistent=0'], ['-r', '
    require "' . __DIR__ . '/../databases.inc";
    $connects = function () use ($argv) {
        $link = pg_pconnect($argv[1]);
        Fiber::suspend();
        echo numbered(pg_get_pid($link));
    };
    together(first: $connects, second: $connects);', $target]);
?>
--EXPECT--
first: 200 [] 1 has 1;
second: 200 [] 2 has 1;
reused: 200 [] 2 has 0;
reused_too: 200 [] 1 has 0;
beside_others: 200 [] 1 has 0;
kept: 200 [] 1 has 0;
other: 200 [] 2 has 0;
new: 200 [] 3 has 0;
Connecting twice gives a request its own link again, which is its default:
first: 200 [] [4,4,true]
second: 200 [] [5,5,true]
neither: 200 [] Error: No PostgreSQL connection opened yet
Also where pg_pconnect() may not persist:
first: 200 [] 1
second: 200 [] 2
