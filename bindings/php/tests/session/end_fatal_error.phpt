--TEST--
Sessions are written after a fatal error
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$open = <<<'CODE'
    $a = scope_with_session('a', ['n' => 1]);
    $b = scope_with_session('b', ['n' => 2], new SessionTests\HookedFiles());
    $dropped = scope_with_session('dropped', ['n' => 3], new SessionTests\HookedFiles());
    $cyclic = scope_with_session('cyclic', ['n' => 4]);
    $cyclic->run(fn() => $_GET[] = Scope::getCurrent());
    open_session('root', ['n' => 5]);
    register_shutdown_function(function () { unset($GLOBALS['dropped'], $GLOBALS['cyclic']); gc_collect_cycles(); });
    function fatal() { eval('class Scope {}'); }
    CODE;
$endings = [
    'in a scope' => '$a->run(fatal(...));',
    'in a fiber' => '$b->run(fn() => (new Fiber(fatal(...)))->start());',
    'uncaught' => '$a->run(fn() => throw new Exception());',
    'out of memory' => '$a->run(fn() => str_repeat("x", 1 << 30));',
    'in a handler' => 'scope_with_session("x", [], new SessionTests\HookedFiles(write: fatal(...)));',
    'in a destructor' => '$x = new class { function __destruct() { fatal(); } };',
    'thrown at shutdown' => '$x = [$y = scope_with_session("x", [], new SessionTests\HookedFiles(write: fn() => throw new Exception()))];',
];
putenv('USE_ZEND_ALLOC=1');
$ids = ['a', 'b', 'dropped', 'cyclic', 'root'];
foreach ($endings as $name => $ending) {
    $errors = substr_count(run_process($open . $ending, 'memory_limit=32M'), 'Fatal error');
    echo "$name: $errors error, ", implode(array_map(fn($id) => file_get_contents(scratch() . "/sess_$id"), $ids)), "\n";
    array_map(unlink(...), glob(scratch() . '/sess_*'));
}
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
in a scope: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
in a fiber: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
uncaught: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
out of memory: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
in a handler: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
in a destructor: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
thrown at shutdown: 1 error, n|i:1;n|i:2;n|i:3;n|i:4;n|i:5;
