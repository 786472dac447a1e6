--TEST--
An SQLite connection in a garbage cycle keeps no lock after its request
--EXTENSIONS--
pdo
pdo_sqlite
sqlite3
--FILE--
<?php
require __DIR__ . '/../midway/midway.inc';

$path = FOLDER . '/shop.db';
(new SQLite3($path))->exec('CREATE TABLE items (n); INSERT INTO items VALUES (1), (2)');
$holders = [
    'SQLite3' => fn () => [$database = new SQLite3($path), $database->exec('BEGIN IMMEDIATE')],
    'PDO' => fn () => [$database = new PDO("sqlite:$path"), $database->exec('BEGIN IMMEDIATE')],
    'a cursor' => fn () => [$rows = (new PDO("sqlite:$path"))->query('SELECT n FROM items'), $rows->fetch()],
];
foreach ($holders as $name => $hold) {
    serve(function () use ($hold) {
        $cycle = (object) ['held' => $hold()];
        $cycle->self = $cycle;
    });
    race($name, fn () => @(new SQLite3($path))->exec('INSERT INTO items VALUES (3)') ? 'free' : 'locked');
    gc_collect_cycles();
}
?>
--EXPECT--
SQLite3: free
PDO: free
a cursor: free
