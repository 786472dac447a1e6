--TEST--
PDO and mysqli suspend on MariaDB, and no answer or transaction crosses
--EXTENSIONS--
posix
mysqlnd
mysqli
pdo
pdo_mysql
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('mariadbd');
?>
--FILE--
<?php
require __DIR__ . '/drivers.inc';

$server = mariadb();
$extensions = ['posix', 'mysqlnd', 'mysqli', 'pdo', 'pdo_mysql'];
$source = "mysql:dbname=test;unix_socket=$server->address";
try_driver($pdo = pdo_driver('PDO', $server, $source));
try_driver($mysqli = new Driver(
    'mysqli',
    $server,
    fn (bool $persists) => mysqli_connect($persists ? 'p:localhost' : 'localhost', '', '', 'test', 0, $server->address),
    fn (mysqli $link, string $word) => $link->query("SELECT '$word'")->fetch_column(),
    mysqli_close(...),
    mysqli_begin_transaction(...),
));

// More rows than a socket holds, so that reading them has to wait.
$rows = 'SELECT seq, REPEAT("x", 1000) FROM seq_1_to_2000';
$count = function (Traversable $result) use ($server) {
    $server->freeze();
    $thaw = new Child(fn () => [usleep(0), $server->thaw()]);
    $count = 0;
    foreach ($result as $row) {
        $count++;
    }
    return [$count, $thaw->fiber->isTerminated()];
};
check('foreach over an unbuffered PDO result suspends', request(function () use ($source, $rows, $count) {
    return $count((new PDO($source, options: [1000 /* MYSQL_ATTR_USE_BUFFERED_QUERY */ => false]))->query($rows));
}), [2000, true]);
check('so does mysqli', request(fn () => $count(($link = $mysqli->connect())->query($rows, MYSQLI_USE_RESULT))), [2000, true]);

[$instance, $link] = $mysqli->connected();
[$statement, $result] = request(fn () => [$link->prepare('SELECT 7'), $link->query('SELECT 1', MYSQLI_USE_RESULT)], $instance);
check('every way to the link is refused', request(fn () => array_map('outcome', [
    fn () => $link->insert_id,
    fn () => isset($link->stat),
    fn () => $statement->execute(),
    fn () => new mysqli_stmt($link, 'SELECT 1'),
    fn () => iterator_to_array($result),
    fn () => mysqli_fetch_row($result),
])), array_fill(0, 6, FOREIGN));
request(fn () => $result->free(), $instance);

$spare = request(fn () => $link->prepare('SELECT 8'), $instance);
check('a statement outlives what a sibling drops', $mysqli->stalled(function () use (&$link, &$spare, $statement) {
    $child = new Child(fn () => $statement->execute() ? $statement->get_result()->fetch_column() : null);
    $link = $spare = null;
    return $child->join();
}, $instance)->finish(), '~^(7|Error: mysqli.*closed|mysqli_sql_exception: .*)$~');

[$instance, $link] = $mysqli->connected();
$spare = request(fn () => $link->prepare('SELECT 8'), $instance);
check('dropping a statement does not disturb a query', $mysqli->stalled(function () use ($link, &$spare) {
    $child = new Child(fn () => $link->prepare('SELECT 9')->field_count);
    $spare = null;
    return [$link->errno, $child->result, $link->query('SELECT 10')->fetch_column()];
}, $instance)->finish(), [0, 1, '10']);

$observer = $pdo->connect();
foreach ([$pdo, $mysqli] as $driver) {
    foreach (['close' => false, 'spoil' => true] as $how => $spoils) {
        [$instance, $connection] = $driver->connected();
        request(fn () => [$connection->query('DO GET_LOCK("lock", 30)'), $spoils && exit], $instance);
        $spoils || $instance->close();
        check("$how ends the connection although the object lives", $observer->query('SELECT GET_LOCK("lock", 30), RELEASE_LOCK("lock")')->fetchColumn(), 1);
    }
}

// mysqlnd lists its stream among the persistent ones while it connects. 127.1 needs a look-up.
$listener = stream_socket_server('tcp://127.0.0.1:0');
$port = (int) explode(':', stream_socket_get_name($listener, false))[1];
$requests = array_map(fn () => new Request(fn () => @new mysqli('p:127.1', port: $port)), [1, 2]);
Scope\cancel($requests[0]->scope);
check('a persistent connect is cancelled', $requests[0]->finish(), CANCELLED);
Loop::until(function () use ($listener) {
    $client = @stream_socket_accept($listener, 0);
    return $client && fclose($client);
});
check('a persistent connect suspends', $requests[1]->finish(), '~^mysqli_sql_exception: .*(gone away|greeting)~');
check('lending goes on after that', request(fn () => $pdo->echo($pdo->connect(true), 'lent')), 'lent');

compare_with_cgi(__DIR__ . '/mysql-calls.inc', $server->address, ...$extensions);
try_ending($server, "\$pdo = new PDO('$source'); return fn () => \$pdo->query('SELECT 1');", ...$extensions);
report('MariaDB');
try_killing($pdo, $mysqli);
?>
--EXPECT--
PDO: 39 checks
mysqli: 40 checks
MariaDB: 18 checks
killed: 3 checks
