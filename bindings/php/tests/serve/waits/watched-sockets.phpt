--TEST--
watch_socket() has resume_waits() call a listener while its socket is readable
--EXTENSIONS--
pcntl
--FILE--
<?php
function pair()
{
    return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
}
[$near, $far] = pair();
var_dump(Scope\watch_socket($near, fn () => print "called before enable_waits()\n"));

require __DIR__ . '/waits.inc';

$log = [];
$reader = function ($socket, $name) use (&$log) {
    stream_set_read_buffer($socket, 0);
    return function () use ($socket, $name, &$log) {
        $log[] = $name . fread($socket, 1);
    };
};
$heard = function () use (&$log) {
    for ($turns = 0; $turns < 5 && Loop::turn(0); $turns++);
    return array_splice($log, 0);
};

check('it starts the watch', [Scope\watch_socket($near, $reader($near, 'a')), Loop::$isWatching], [true, true]);
check('an idle socket is not heard of', $heard(), []);
fwrite($far, '12');
check('it is heard of until it is empty', $heard(), ['a1', 'a2']);
Scope\watch_socket($near, $reader($near, 'b'));
fwrite($far, '3');
check('a second listener replaces the first', $heard(), ['b3']);
request(fn () => usleep(1000));
check('the watch outlasts a wait', [$heard(), Loop::$isWatching], [[], true]);
fwrite($far, '4');
check('null ends it', [Scope\watch_socket($near, null), Loop::$isWatching, $heard()], [true, false, []]);
check('and says if there was nothing to end', Scope\watch_socket($near, null), false);

[$other, $others_far] = pair();
fwrite($others_far, '5');
foreach ([$near, $other] as $socket) {
    Scope\watch_socket($socket, function () use ($near, $other, &$log) {
        $log[] = [Scope\watch_socket($near, null), Scope\watch_socket($other, null)];
    });
}
check('a listener ends its own watching, and that of one that is ready', $heard(), [[true, true]]);

Scope\watch_socket($near, fn () => throw new Exception('Thrown ' . fread($near, 1)));
Scope\watch_socket($other, $reader($other, 'c'));
check('what one throws costs the others nothing', [outcome($heard), $heard()], ['Exception: Thrown 4', ['c5']]);

Scope\watch_socket($near, fn () => Fiber::suspend(fread($near, 1)));
fwrite($far, 'x');
fwrite($others_far, 'y');
$turning = new Fiber(Scope\resume_waits(...));
check('nor does one that suspends hold them up', [$turning->start(), $heard()], ['x', ['cy']]);
$turning->resume();

fclose($other);
check('a closed socket is forgotten', [$heard(), Scope\watch_socket($other, null)], [[], false]);
foreach ([$other, tmpfile(), stream_context_create()] as $resource) {
    $outcome = outcome(fn () => Scope\watch_socket($resource, fn () => null));
    check('only a socket can be watched', $outcome, '~^TypeError: .* must be an open socket stream$~');
}

Scope\watch_socket($near, $reader($near, 'd'));
fwrite($far, '6');
if (pcntl_fork() === 0) {
    Scope\resume_waits();
    Scope\watch_socket($near, null);
    exit(count($log));
}
pcntl_wait($status);
check('a child leaves it to its parent', [$status, $heard()], [0, ['d6']]);

if (pcntl_fork() === 0) {
    Scope\watch_socket($near, $reader($near, 'e'));
    fwrite($far, '7');
    exit($heard() === ['e7'] ? 0 : 1);
}
pcntl_wait($status);
check('unless it watches it too', [$status, $heard()], [0, []]);

fclose($far);
Loop::turn();
check('the end of the bytes is heard of', $log, ['d']);
report('sockets');
?>
--EXPECT--
bool(false)
sockets: 17 checks
