--TEST--
A persistent connection is lent to one request at a time
--EXTENSIONS--
pdo
pdo_sqlite
--FILE--
<?php
require __DIR__ . '/../server.inc';

// Each in-memory database is one connection's, so its number names the connection.
function connect(): PDO
{
    static $count = 0;
    $pdo = new PDO('sqlite::memory:', options: [PDO::ATTR_PERSISTENT => true]);
    if (!$pdo->query('PRAGMA user_version')->fetchColumn()) {
        $pdo->exec('PRAGMA user_version = ' . ++$count . '; CREATE TABLE rows (n)');
    }
    return $pdo;
}

function show(PDO $pdo): void
{
    echo 'connection ', $pdo->query('PRAGMA user_version')->fetchColumn();
    echo ' with ', $pdo->query('SELECT count(*) FROM rows')->fetchColumn(), ' rows; ';
}

$boot = connect();
$writes = function () {
    $pdo = connect();
    $pdo->exec('BEGIN; INSERT INTO rows VALUES (1)');
    Fiber::suspend();
    show(connect());
};
$reads = function () {
    connect();
    Fiber::suspend();
    show(connect());
};
together(first: $writes, second: $writes);
together(reused: $reads, reused_too: $reads);

echo "One that is still referred to is not lent:\n";
serve(function () use (&$kept) {
    show($kept = connect());
    $kept->beginTransaction();
})->show();
$fiber = begin(function () {
    $pdo = connect();
    $pdo->beginTransaction();
    $pdo->exec('INSERT INTO rows VALUES (1)');
    Fiber::suspend();
    $pdo->commit();
    show($pdo);
}, $client = new Client());
$kept = null;
finish($fiber);
$client->show();

echo "Garbage does not keep a transaction open:\n";
serve(function () use (&$garbage) {
    $cycle = new stdClass();
    [$cycle->self, $cycle->pdo, $garbage] = [$cycle, connect(), WeakReference::create($cycle)];
    $cycle->pdo->beginTransaction();
});
var_dump($garbage->get());

echo "Nor does it use up connections:\n";
for ($i = 0, $highest = 0; $i < 100; $i++) {
    serve(function () use (&$highest) {
        $cycle = new stdClass();
        [$cycle->self, $cycle->pdo] = [$cycle, connect()];
        $highest = max($highest, $cycle->pdo->query('PRAGMA user_version')->fetchColumn());
    });
}
var_dump($highest < 15);
show(connect());
?>
--EXPECTF--
first: 200 [] connection 2 with 1 rows;
second: 200 [] connection 3 with 1 rows;
reused: 200 [] connection 3 with 0 rows;
reused_too: 200 [] connection 2 with 0 rows;
One that is still referred to is not lent:
response: 200 [] connection 2 with 0 rows;
response: 200 [] connection 3 with 1 rows;
Garbage does not keep a transaction open:
NULL
Nor does it use up connections:
bool(true)
connection 1 with 0 rows;
