--TEST--
PDO and pgsql suspend on PostgreSQL, and no answer or transaction crosses
--EXTENSIONS--
posix
pdo
pdo_pgsql
pgsql
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('initdb');
?>
--FILE--
<?php
require __DIR__ . '/drivers.inc';

$server = postgresql();
$extensions = ['posix', 'pdo', 'pdo_pgsql', 'pgsql'];
$source = "pgsql:$server->address";
try_driver($pdo = pdo_driver('PDO', $server, $source));
try_driver($pgsql = new Driver(
    'pgsql',
    $server,
    fn (bool $persists) => $persists ? pg_pconnect($server->address) : pg_connect($server->address, PGSQL_CONNECT_FORCE_NEW),
    fn (PgSql\Connection $link, string $word) => pg_fetch_result(pg_query($link, "SELECT '$word'"), 0, 0),
    pg_close(...),
    fn (PgSql\Connection $link) => pg_query($link, 'BEGIN'),
));

$instance = new Scope\Instance();
$instance->run(fn () => pg_connect($server->address));
check('fibers take turns at the default link', $pgsql->stalled(function () {
    $ask = fn ($word) => new Child(fn () => pg_fetch_result(@pg_query("SELECT '$word'"), 0, 0));
    return array_map(fn ($child) => $child->join(), [$ask('a'), $ask('b')]);
}, $instance)->finish(), ['a', 'b']);

$instance = new Scope\Instance();
[$database, $statement, $spare, $cycle, $row] = request(function () use ($source) {
    $database = new PDO($source);
    $prepared = array_map(fn () => $database->prepare('SELECT ?::text AS word'), [1, 2, 3]);
    array_map(fn ($statement) => $statement->execute(['old']), $prepared);
    $cycle = new stdClass();
    [$cycle->self, $cycle->statement] = [$cycle, $prepared[2]];
    return [$database, $prepared[0], $prepared[1], $cycle, $prepared[0]->fetch(PDO::FETCH_LAZY)];
}, $instance);
check('every way to the connection is refused', request(fn () => array_map('outcome', [
    fn () => $statement->execute(['x']),
    fn () => iterator_to_array($statement),
    fn () => $row->word,
    fn () => $row[0],
    fn () => @$database->pgsqlGetPid(),
    fn () => $database->inTransaction(),
])), array_fill(0, 6, FOREIGN));
check('statements that a sibling drops do not disturb a query', $pdo->stalled(function () use ($statement, $row, &$spare, &$cycle) {
    $child = new Child(fn () => $statement->execute(['new']));
    $spare = $cycle = null;
    gc_collect_cycles();
    return [(array) $row, $row->word, $child->result];
}, $instance)->finish(), [[], null, true]);
check('they are deallocated before the next call', request(function () use ($database) {
    return $database->query('SELECT count(*) FROM pg_prepared_statements')->fetchColumn();
}, $instance), 2);
$spare = request(fn () => [$spare = $database->prepare('SELECT 1'), $spare->execute()][0], $instance);
$server->freeze();
check('dropping a statement does not wait for the server', request(function () use (&$spare) {
    return $spare = null;
}, $instance), null);
$server->thaw();
check('a bound variable may change meanwhile', $pdo->stalled(function () use ($database) {
    $word = str_repeat('a', 3);
    ($statement = $database->prepare('SELECT ?::text'))->bindParam(1, $word);
    $child = new Child($statement->execute(...));
    $word = str_repeat('b', 3);
    return [$child->join(), $statement->fetchColumn()];
}, $instance)->finish(), [true, 'aaa']);

// The lock's holder is suspended, and can only go on if the worker does.
$holder = new Request(fn () => [($own = $pdo->connect())->exec('BEGIN; LOCK items'), Fiber::suspend(), $own->commit()]);
Loop::until(fn () => !Loop::$isWatching);
$log = temporary_folder() . '/log';
$shared = $pdo->connect();
check('a call that blocks on a suspended lock fails', request(function () use ($shared, $log) {
    ini_set('scope.blocking_timeout', '0.02');
    ini_set('error_log', $log);
    return $shared->query('SELECT * FROM items');
}), '~^PDOException~');
check('and says why', file_get_contents($log), '~gave up on a call in .*postgresql.php on line \d+.*blocking_timeout is 0.02~');
$holder->fiber->resume();
check('the holder goes on', $holder->finish(), [0, null, true]);

$instance = new Scope\Instance();
check('large objects suspend and take turns', request(function () use ($source, $server, &$stream) {
    ($database = new PDO($source))->beginTransaction();
    $open = function (string $text) use ($database) {
        fwrite($stream = @$database->pgsqlLOBOpen(@$database->pgsqlLOBCreate(), 'w+'), $text);
        rewind($stream);
        return $stream;
    };
    [$stream, $other, $dropped] = array_map($open, ['first', 'second', 'third']);
    $server->freeze();
    $children = array_map(fn ($body) => new Child($body), [
        fn () => fread($stream, 2),
        fn () => fread($other, 100),
        fn () => $database->query("SELECT 'query'")->fetchColumn(),
    ]);
    $dropped = null;
    $server->thaw();
    $foreign = Scope::getRootScope()->run(fn () => new Request(fn () => fread($stream, 1)))->result;
    return [$children[0]->result, ...array_map(fn ($child) => $child->join(), $children), $foreign];
}, $instance), ['none', 'fi', 'second', 'query', FOREIGN]);

[$near, $far] = request(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), $instance = new Scope\Instance());
check("another instance's stream is refused as a parameter", request(function () use ($source, $near) {
    ($statement = (new PDO($source))->prepare('SELECT ?::bytea'))->bindValue(1, $near, PDO::PARAM_LOB);
    return $statement->execute();
}), FOREIGN);

compare_with_cgi(__DIR__ . '/postgresql-calls.inc', $server->address, ...$extensions);
try_ending($server, "\$statement = (new PDO('$source'))->prepare('SELECT 1'); return fn () => \$statement->execute();", ...$extensions);
try_ending($server, "\$link = pg_connect('$server->address'); return fn () => pg_query(\$link, 'SELECT 1');", ...$extensions);
report('PostgreSQL');
try_killing($pdo, $pgsql);
// ext/pgsql notices its dead persistent connections as the script ends.
error_reporting(0);
?>
--EXPECT--
PDO: 39 checks
pgsql: 40 checks
PostgreSQL: 20 checks
killed: 3 checks
