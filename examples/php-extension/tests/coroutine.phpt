--TEST--
A fiber context of another extension stays in the scope that initialised it
--FILE--
<?php
use ScopeExample\Coroutine;

require __DIR__ . '/common.inc';

$coroutine = named('a')->run(fn () => new Coroutine(function () {
    say('started');
    named('b')->run(function () {
        Coroutine::pause();
        say('resumed');
        (new Fiber(fn () => attempt(Coroutine::pause(...))))->start();
    });
    attempt(Fiber::suspend(...));
    throw new Exception('thrown');
}));
(new Fiber($coroutine->resume(...)))->start();
say('paused');
named('c')->run(function () use ($coroutine) {
    attempt($coroutine->resume(...));
    attempt($coroutine->resume(...));
});

// It keeps its scope alive, and no longer than it lives itself.
foreach ([true, false] as $start) {
    $scope = named('d');
    $weak = WeakReference::create($scope);
    $coroutine = $scope->run(fn () => new Coroutine(function () {
        $witness = new class {
            public function __destruct()
            {
                say('unwound');
            }
        };
        Coroutine::pause();
    }));
    $start && $coroutine->resume();
    unset($scope);
    var_dump($weak->get() !== null);
    unset($coroutine);
    var_dump($weak->get() !== null);
}
?>
--EXPECTF--
started: a
paused: root
resumed: b
Cannot pause here: b
Cannot suspend outside of %Sfiber: a
thrown: c
Cannot resume the coroutine now: c
bool(true)
unwound: d
bool(false)
bool(true)
bool(false)
