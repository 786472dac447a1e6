--TEST--
A watched socket is heard of in the root scope, whoever calls resume_waits()
--FILE--
<?php
require __DIR__ . '/waits.inc';

[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$heard = [];
Scope\watch_socket($near, function () use ($near, &$heard) {
    $heard[] = [fread($near, 1), Scope::getCurrent() === Scope::getRootScope(), $_GET['user'] ?? null];
    count($heard) === 2 && throw new Exception('Thrown');
});
$turn_loop = function () use ($far) {
    $_GET['user'] = 'Ada';
    fwrite($far, 'x');
    return [outcome(Scope\resume_waits(...)), $_GET['user']];
};
check('a request turns the loop', request($turn_loop), [null, 'Ada']);
check('and the listener sees nothing of it', $heard, [['x', true, null]]);
check('what it throws reaches the caller', request($turn_loop), ['Exception: Thrown', 'Ada']);
Scope\watch_socket($near, null);
report('sockets');
?>
--EXPECT--
sockets: 3 checks
