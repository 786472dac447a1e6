--TEST--
A request waits for a dba file that another has locked, and lists only its own
--EXTENSIONS--
dba
--INI--
default_socket_timeout=2
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/../midway/midway.inc';

$path = script('');
$count = function () use ($path) {
    $database = dba_open($path, 'c', 'flatfile');
    $count = dba_fetch('count', $database) + 1;
    Fiber::suspend();
    dba_replace('count', (string) $count, $database);
    return $count;
};
file_put_contents($path, '');
race('writers', $count, $count, $count);

$read = function () use ($path) {
    $database = dba_open($path, 'r', 'flatfile');
    Fiber::suspend();
    return count(dba_list());
};
race('readers', $read, $read);
race('a test of the lock', $count, fn () => var_export(@dba_open($path, 'wdt', 'flatfile'), true));

$endings = [
    'a cycle' => fn ($holder) => $holder->itself = $holder,
    'a dropped fiber' => fn () => Fiber::suspend(),
    'a fatal error' => fn () => @trigger_error('', E_USER_ERROR),
];
foreach ($endings as $name => $ending) {
    begin(fn () => $ending((object) ['database' => dba_open($path, 'w', 'flatfile')]));
    race("after $name", $count);
}
?>
--EXPECT--
writers: 1 | 2 | 3
readers: 1 | 1
a test of the lock: 4 | false
after a cycle: 5
after a dropped fiber: 6
after a fatal error: 7
