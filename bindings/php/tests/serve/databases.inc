<?php

// Database servers of the test's own, each with a table `items`.

require_once __DIR__ . '/../servers.inc';
require_once __DIR__ . '/server.inc';

function skip_without(string ...$programs): void
{
    foreach ($programs as $program) {
        find_program($program) || exit("skip needs $program");
    }
}

// Returns the socket's path. Any user may connect to the database `test`.
function start_mariadb(): string
{
    $script = <<<'SH'
        mkdir test
        run="$0 --no-defaults --datadir={folder} --tmpdir={folder} --user=$(id -un) --innodb-log-file-size=4M --skip-grant-tables"
        echo 'CREATE TABLE test.items (n INT) ENGINE=InnoDB;' | $run --bootstrap
        exec $run --skip-networking --socket={socket}
        SH;
    return start_server('sh', '-c', $script, find_program('mariadbd'));
}

// Returns the connection string.
function start_postgresql(): string
{
    // It refuses to run as root, and after SIGTERM would wait for persistent connections to close.
    $script = <<<'SH'
        [ "$(id -u)" != 0 ] || { chown nobody . && as='setpriv --reuid=nobody'; }
        $as "$0/initdb" --no-sync --auth=trust --username=test data || exit
        echo 'CREATE TABLE items (n int)' | $as "$0/postgres" --single -F -D data postgres
        $as "$0/postgres" -F -D data -k {folder} -h '' -p 5432 &
        trap "kill -QUIT $!; wait" TERM
        until "$0/pg_isready" -q -h {folder} -p 5432 -U test; do kill -0 $! && sleep 0.05 || exit; done
        ln -s .s.PGSQL.5432 {socket}
        wait
        SH;
    $socket = start_server('sh', '-c', $script, dirname(realpath(find_program('initdb'))));
    return 'host=' . dirname($socket) . ' port=5432 user=test dbname=postgres';
}

// Numbers connections in the order in which they are first seen.
function numbered(int|string $id): int
{
    static $numbers = [];
    return $numbers[$id] ??= count($numbers) + 1;
}

// What holds for any persistent connection. `$connect` returns a function that runs a query on
// one, and returns its first value.
function try_lending(Closure $connect, string $id_query): void
{
    $show = fn ($query) => printf('%d has %d; ', numbered($query($id_query)), $query('SELECT count(*) FROM items'));
    $writes = function () use ($connect, $show) {
        $query = $connect();
        $query('BEGIN');
        $query('INSERT INTO items VALUES (1)');
        Fiber::suspend();
        $show($query);
    };
    $reads = function () use ($connect, $show) {
        $query = $connect();
        Fiber::suspend();
        $show($query);
    };
    together(first: $writes, second: $writes);
    together(reused: $reads, reused_too: $reads);

    // Requests that do not connect must not use up the pool.
    $bystanders = [begin(Fiber::suspend(...)), begin(Fiber::suspend(...))];
    together(beside_others: $reads);
    finish(...$bystanders);

    serve(function () use ($connect, $show, &$kept) {
        $show($kept = $connect());
    })->show('kept');
    together(other: $reads, new: $reads);
}
