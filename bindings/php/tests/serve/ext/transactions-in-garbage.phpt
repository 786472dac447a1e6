--TEST--
A connection in a garbage cycle keeps no transaction after its request, and pgsql forgets its names
--EXTENSIONS--
mysqlnd
mysqli
pdo
pdo_mysql
pgsql
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('mariadbd', 'initdb', 'setpriv');
?>
--FILE--
<?php
require __DIR__ . '/../databases.inc';

$socket = start_mariadb();
$target = start_postgresql();
$connectors = [
    'mysqli' => fn () => (new mysqli('localhost', database: 'test', socket: $socket))->query(...),
    'persistent mysqli' => fn () => mysqli_connect('p:localhost', database: 'test', socket: $socket)->query(...),
    'PDO' => fn () => (new PDO("mysql:unix_socket=$socket;dbname=test"))->exec(...),
    'pgsql' => fn () => [$link = pg_connect($target), fn ($sql) => pg_query($link, $sql)][1],
];
foreach ($connectors as $name => $connect) {
    foreach ([true, false] as $begins) {
        serve(function () use ($connect, $begins, &$weak) {
            $cycle = (object) ['query' => $connect()];
            $cycle->self = $cycle;
            $begins && ($cycle->query)('BEGIN');
            ($cycle->query)('INSERT INTO items VALUES (1)');
            $weak = WeakReference::create($cycle);
        });
        echo $name, $begins ? ' in a transaction: ' : ': ', $weak->get() ? 'left' : 'collected', "\n";
    }
}

$name_of = fn ($table) => function () use ($target, $table) {
    pg_query($link = pg_connect($target), $table === 'items' ? 'SELECT 1' : "ALTER TABLE items RENAME TO $table");
    echo pg_field_table(pg_query($link, "SELECT n FROM $table"), 0);
};
together(before: $name_of('items'), after: $name_of('renamed'));
?>
--EXPECT--
mysqli in a transaction: collected
mysqli: left
persistent mysqli in a transaction: collected
persistent mysqli: left
PDO in a transaction: collected
PDO: left
pgsql in a transaction: collected
pgsql: left
before: 200 [] items
after: 200 [] renamed
