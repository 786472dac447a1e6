--TEST--
What the last work of a request's scope throws reaches neither the server nor another request
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('log_errors', '1');
ini_set('error_log', FOLDER . '/log');

function fail_at_end(string $message): Scope
{
    Scope\on_end(fn () => throw new Exception($message));
    return Scope::getCurrent();
}

race('own scope', fn () => fail_at_end('first') ? 'served' : '');
serve(function () use (&$kept) {
    $kept = [fail_at_end('by another'), (new Scope())->run(fail_at_end(...), 'by the server')];
});
race('another', function () use (&$kept) {
    unset($kept[0]);
    return 'undisturbed';
});
$kept = null;
race('itself', fn () => (new Scope())->run(fn () => fail_at_end('caught') && true));
gc_collect_cycles();
preg_match_all('/Uncaught Exception: (.*) in /', file_get_contents(FOLDER . '/log'), $logged);
sort($logged[1]);
echo implode(', ', $logged[1]), "\n";
?>
--EXPECT--
own scope: served
another: undisturbed
itself: Exception: caught
by another, by the server, first
