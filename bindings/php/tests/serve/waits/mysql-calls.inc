<?php

$show = require __DIR__ . '/show.inc';
$source = 'mysql:dbname=test;unix_socket=' . getenv('ADDRESS');
$pdo = new PDO($source, options: [PDO::ATTR_EMULATE_PREPARES => false]);
$show(fn () => $pdo->query('SELECT SLEEP(0.02), 1.5, NULL')->fetchAll());
$show(fn () => $pdo->query('SELECT nothing'));
$show(fn () => md5($pdo->query('SELECT REPEAT("ab", 1000000)')->fetchColumn()));
$show(fn () => [($statement = $pdo->prepare('SELECT MD5(?)'))->execute([str_repeat('x', 2000000)]), $statement->fetchColumn()]);
$pdo->setAttribute(PDO::ATTR_ERRMODE, PDO::ERRMODE_WARNING);
$show(fn () => [$pdo->exec('NONSENSE'), $pdo->errorCode()]);
$show(fn () => new PDO('mysql:dbname=none;unix_socket=' . getenv('ADDRESS')));

$link = new mysqli(database: 'test', socket: getenv('ADDRESS'));
$show(fn () => [$link->query('CREATE TEMPORARY TABLE t (id SERIAL)'), $link->query('INSERT INTO t VALUES (), ()'), $link->insert_id, $link->affected_rows]);
$show(fn () => $link->execute_query('SELECT id + ? FROM t', [5])->fetch_all());
$show(fn () => $link->query('SELECT nothing'));
$show(function () use ($link) {
    $link->query('SELECT SLEEP(0.02)', MYSQLI_ASYNC);
    $read = $errors = $refused = [$link];
    return [mysqli::poll($read, $errors, $refused, 30), count($read), $link->reap_async_query()->fetch_row()];
});
