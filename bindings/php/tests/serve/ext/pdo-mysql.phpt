--TEST--
PDO's persistent MySQL connections are lent, and replaced when they die
--EXTENSIONS--
mysqlnd
pdo
pdo_mysql
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('mariadbd');
?>
--FILE--
<?php
require __DIR__ . '/../databases.inc';

$dsn = 'mysql:dbname=test;unix_socket=' . start_mariadb();
$connect = function () use ($dsn) {
    $pdo = new PDO($dsn, options: [PDO::ATTR_PERSISTENT => true]);
    return fn ($sql) => $pdo->query($sql)->fetchColumn();
};
try_lending($connect, 'SELECT connection_id()');

serve(fn () => report_error(fn () => $connect()('KILL connection_id()')))->show('killed');
serve(fn () => print numbered($connect()('SELECT connection_id()')))->show('replaced');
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
killed: 200 [] PDOException: %s
replaced: 200 [] 4
