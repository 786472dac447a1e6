--TEST--
Requests with one session id take turns, in order, for a bounded time
--EXTENSIONS--
session
--INI--
html_errors=0
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';
require __DIR__ . '/../../session/WrappingHandler.inc';

session_save_path(temporary_folder());
$visit = fn (string $name, string $id = 'one') => function () use ($name, $id) {
    session_id($id);
    session_start();
    $seen = $_SESSION['seen'] ?? '';
    Fiber::suspend();
    echo $_SESSION['seen'] = $seen . $name;
};
$run = function (Closure ...$handlers) {
    $clients = array_map(fn () => new Client(suspends: true), $handlers);
    finish(...array_map(begin(...), $handlers, $clients));
    return implode(', ', array_map(fn ($client) => $client->body . (in_array('sleep', $client->calls) ? ' waited' : ''), $clients));
};
$results = [$run($visit('a'), $visit('b'), $visit('x', 'other'), $visit('c'))];

session_set_save_handler(new SessionTests\WrappingHandler(''));
$results[] = $run($visit('d'), $visit('e'));

$holder = begin($visit('f'));
$results[] = $run(function () use ($visit) {
    ini_set('scope.session_lock_timeout', '0.1');
    report_error($visit('g'));
});
finish($holder);
$results[] = $run($visit('h'));
echo implode("\n", $results), "\n";
?>
--EXPECT--
a, ab waited, x, abc waited
abcd, abcde waited
RuntimeException: Timed out waiting for another request to unlock the session (scope.session_lock_timeout is 0.1 seconds)
 waited
abcdefh
