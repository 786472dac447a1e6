<?php

// Shows what the root and a new scope start with, and ends with both changed.

function show(string $where): void
{
    echo "  $where: ", json_encode([
        $_GET,
        $_POST,
        $_COOKIE,
        filter_input(INPUT_GET, 'end'),
        isset($_SERVER['QUERY_STRING']),
        session_id(),
        ini_get('session.save_handler'),
        date_default_timezone_get(),
        Locale::getDefault(),
        ini_get('precision'),
    ]), "\n";
}

function count_visit(): void
{
    session_start();
    echo '  visit ', $_SESSION['n'] = ($_SESSION['n'] ?? 0) + 1, "\n";
    date_default_timezone_set('Asia/Tokyo');
    Locale::setDefault('ja');
}

ob_start();
$end = $_GET['end'];
$scope = new Scope();
show('root');
isset($_COOKIE['PHPSESSID']) && count_visit();
$fiber = $scope->run(fn () => new Fiber(function () use ($end) {
    show('scope');
    $_GET = $_POST = ['left' => 'over'];
    session_set_save_handler(new SessionHandler());
    session_id('scope');
    count_visit();
    ini_set('precision', '3');
    match ($end) {
        'exit' => exit,
        'fatal' => eval('function show() {}'),
        default => Fiber::suspend(),
    };
}));
$fiber->start();
