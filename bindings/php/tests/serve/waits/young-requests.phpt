--TEST--
A young request's ready call goes before watched sockets, and an older one's takes its turn
--FILE--
<?php
require __DIR__ . '/waits.inc';

function pair()
{
    return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
}

// Three clients have sent a byte. The first one's listener calls $first.
function hear_clients(Closure $first, array &$log): void
{
    foreach ([1, 2, 3] as $number) {
        [$near] = $pairs[] = pair();
        Scope\watch_socket($near, function () use ($near, $number, $first, &$log) {
            Scope\watch_socket($near, null);
            $log[] = "client $number";
            $number === 1 && $first();
        });
        fwrite(end($pairs)[1], 'x');
    }
    Loop::until(function () use (&$log) {
        return in_array('client 3', $log, true);
    });
}

function order_with_answer_after(int $microseconds): array
{
    $log = [];
    $listener = stream_socket_server('tcp://127.0.0.1:0');
    $address = stream_socket_get_name($listener, false);
    $request = new Request(function () use ($address, $microseconds, &$log) {
        $database = stream_socket_client("tcp://$address");
        usleep($microseconds);
        $log[] = 'asked';
        $log[] = fread($database, 6);
    });
    Loop::until(function () use (&$log) {
        return $log;
    });
    $server = stream_socket_accept($listener);
    hear_clients(fn () => fwrite($server, 'answer'), $log);
    $request->finish();
    return array_slice($log, 1);
}

[$idle, $its_client] = pair();
Scope\watch_socket($idle, fn () => print "an idle socket was heard of\n");

// A busy machine can age a request between two lines.
$early = ['client 1', 'answer', 'client 2', 'client 3'];
for ($tries = 1; ($order = order_with_answer_after(1)) !== $early && $tries < 50; $tries++);
check('a young request passes', $order, $early);
check('an older one does not', order_with_answer_after(30_000), ['client 1', 'client 2', 'client 3', 'answer']);

[$log, $is_done] = [[], false];
$spinners = array_map(function () use (&$is_done) {
    return new Request(function () use (&$is_done) {
        while (!$is_done) {
            usleep(1);
        }
        return 'done';
    });
}, range(1, 20));
hear_clients(fn () => null, $log);
$is_done = true;
check('those that are always ready let the clients be heard', count($log), 3);
check('and end', array_unique(array_map(fn ($spinner) => $spinner->finish(), $spinners)), ['done']);

$log = [];
$request = new Request(function () use (&$database, &$log) {
    [$own, $database] = pair();
    $log[] = fread($own, 6);
});
$turns = [];
hear_clients(function () use ($database, &$turns) {
    usleep(25_000);
    fwrite($database, 'answer');
    $turns[] = Loop::$turns;
}, $log);
check('a turn that has grown long ends after one passes', [$log, Loop::$turns > $turns[0]], [$early, true]);

Scope\watch_socket($idle, null);
report('Young requests');
?>
--EXPECT--
Young requests: 5 checks
