<?php

$show = require __DIR__ . '/show.inc';
$pdo = new PDO('pgsql:' . getenv('ADDRESS'));
$show(fn () => $pdo->query('SELECT pg_sleep(0.02), 1.5, NULL')->fetchAll());
$show(fn () => $pdo->query('SELECT missing'));
$show(fn () => [($statement = $pdo->prepare('SELECT md5(?)'))->execute([str_repeat('x', 2000000)]), $statement->fetchColumn()]);
$show(fn () => [$pdo->exec('CREATE TEMP TABLE t (n int)'), @$pdo->pgsqlCopyFromArray('t', ['1', '2']), @$pdo->pgsqlCopyToArray('t')]);
$show(fn () => [$pdo->exec('LISTEN news'), @$pdo->pgsqlGetNotify(PDO::FETCH_NUM, 10)]);
$show(fn () => [$pdo->exec('SET statement_timeout = 10'), $pdo->query('SELECT pg_sleep(30)')]);
$show(fn () => new PDO('pgsql:' . getenv('ADDRESS') . ' dbname=none'));

$link = pg_connect(getenv('ADDRESS'));
$show(fn () => pg_fetch_all(pg_query_params($link, 'SELECT $1::int + 1 AS sum', [4])));
$show(fn () => [pg_query($link, 'SELECT missing'), pg_last_error($link)]);
$show(fn () => [pg_send_query($link, 'SELECT pg_sleep(0.01), 2'), pg_fetch_row(pg_get_result($link)), pg_get_result($link)]);
$show(fn () => pg_field_type(pg_query($link, 'SELECT now()'), 0));
$show(function () use ($link) {
    pg_query($link, 'BEGIN');
    $object = pg_lo_open($link, pg_lo_create($link), 'w');
    return [pg_lo_write($object, 'large'), pg_lo_seek($object, 0, PGSQL_SEEK_SET), pg_lo_read($object), (bool) pg_query($link, 'ROLLBACK')];
});
$show(fn () => pg_connect(getenv('ADDRESS') . ' dbname=none'));
