--TEST--
The interface for a loop: watching, many waits at once, misuse, forks and phpinfo()
--EXTENSIONS--
posix
pcntl
--FILE--
<?php
require __DIR__ . '/waits.inc';

check('nothing is watched at first', Loop::$isWatching, false);
$request = new Request(fn () => usleep(1000));
check('a wait starts the watch', Loop::$isWatching);
$request->finish();
Loop::until(fn () => !Loop::$isWatching);

$request = new Request(fn () => sleep(1000));
$request->fiber->resume();
check('a resume from elsewhere changes nothing', $request->isWaiting());
$request->fiber->throw(new Exception('Thrown in'));
check('what is thrown in comes out of the call', $request->result, 'Exception: Thrown in');
Loop::turn();
check('the watch ends with the last wait', Loop::$isWatching, false);

$lost = function (Closure $keep) use (&$has_unwound) {
    [$near, $far] = ($instance = new Scope\Instance())->run(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0));
    $has_unwound = false;
    $fiber = new Fiber(Scope\serve(...));
    $fiber->start(function () use ($keep, $near, &$has_unwound) {
        try {
            $kept = $keep();
            fgets($near);
        } finally {
            $has_unwound = true;
        }
    }, [], new PatientClient(), $instance);
    $outcome = [$has_unwound];
    $fiber = null;
    $outcome[] = $has_unwound;
    gc_collect_cycles();
    return [...$outcome, $has_unwound, $instance->isReusable(), fgets($far)];
};
check('a fiber that is dropped gets its call out at once', $lost(fn () => null), [false, true, true, false, false]);
check('so does one that is collected', $lost(Fiber::getCurrent(...)), [false, false, true, false, false]);
Loop::until(fn () => !Loop::$isWatching);

(new Fiber(Scope\serve(...)))->start(fn () => print(usleep(1000) ?? 'woken'), [], $client = new PatientClient(), new Scope\Instance());
gc_collect_cycles();
Loop::until(fn () => !Loop::$isWatching);
check('one that was never held is meant to run', $client->body, 'woken');

check("a fiber of the loop's is kept while it waits", request(function () {
    new Child(function () use (&$has_woken) {
        $has_woken = usleep(1000) === null;
    });
    gc_collect_cycles();
    usleep(2000);
    return $has_woken;
}));

$script = 'require $argv[1]; $fiber = new Fiber(Scope\serve(...)); $fiber->start(fn () => usleep(1000), [], new PatientClient(), new Scope\Instance());'
    . 'register_shutdown_function(function () use (&$fiber) { $fiber = null; Loop::until(fn () => !Loop::$isWatching); echo "done"; });'
    . 'eval("function outcome() {}");';
check('one that is dropped after a fatal error is forgotten', php(with_scope(), ['-r', $script, __DIR__ . '/waits.inc'], ['ASAN_OPTIONS' => 'detect_leaks=0']), '~Cannot redeclare.*doneexit status 255~s');

request(function () {
    Loop::$owned[$fiber = new Fiber(fn () => usleep(0) ?? throw new Exception('From a fiber'))] = true;
    $fiber->start();
    check("a fiber's exception leaves resume_waits()", Scope::getRootScope()->run(outcome(...), Loop::turn(...)), 'Exception: From a fiber');
});
check('there is one loop', outcome(fn () => Scope\enable_waits(fn () => null)), 'Error: Waits are already enabled, for another loop');

posix_setrlimit(POSIX_RLIMIT_NOFILE, $most = posix_getrlimit()['hard openfiles'], $most);
check('more waits than select() has descriptors', request(function () {
    $pairs = array_map(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), range(0, 1099));
    $select = function ($stream, $idle) {
        [$read, $none] = [['idle' => $idle, 'own' => $stream], null];
        return stream_select($read, $none, $none, 30) === 1 && array_keys($read) === ['own'];
    };
    $readers = array_map(
        fn ($pair, $number) => new Child(fn () => $number % 2 || $select(...$pair) ? (int) fgets($pair[0]) : null),
        $pairs,
        array_keys($pairs),
    );
    array_map(fn ($pair, $number) => fwrite($pair[1], "$number\n"), $pairs, array_keys($pairs));
    return array_map(fn ($reader) => $reader->join(), $readers) === array_keys($pairs);
}));

check('no sleeper wakes early, in whatever order they began', request(function () {
    $order = new ArrayObject();
    $start = microtime(true) + 0.02;
    $children = array_map(fn ($n) => new Child(fn () => [@time_sleep_until($start + $n * 0.004), $order[] = microtime(true) >= $start + $n * 0.004]), [5, 1, 4, 2, 6, 3]);
    array_map(fn ($child) => $child->join(), $children);
    return array_unique((array) $order);
}), [true]);

$instance = new Scope\Instance();
[$near, $far] = request(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), $instance);
$request = new Request(fn () => fgets($near), $instance);
pcntl_waitpid(pcntl_fork() ?: exit, $status);
fwrite($far, "still there\n");
check("a forked child leaves its parent's waits and connections alone", $request->finish(), "still there\n");
Loop::until(fn () => !Loop::$isWatching);
// The thread that waited for that child may not have gone yet, and LeakSanitizer would miss it in the next.
while (count(glob('/proc/self/task/*')) > 1) {
    usleep(1000);
}
pcntl_waitpid(pcntl_fork() ?: exit(request(fn () => suspends(fn () => usleep(1000))[0]) ? 7 : 1), $status);
check('a worker that is forked while nothing waits has waits of its own', pcntl_wexitstatus($status), 7);

ob_start();
(new ReflectionExtension('scope'))->info();
check('phpinfo() says what is covered', ob_get_clean(), '~Blocking calls that suspend => streams, flock\(\), sleeps.*pcntl~');
report('interface');
?>
--EXPECT--
interface: 17 checks
