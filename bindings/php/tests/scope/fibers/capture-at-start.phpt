--TEST--
scope.fiber_capture=start: a fiber joins at start(), and leaves when it ends
--INI--
scope.fiber_capture=start
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b] = scopes('a', 'b');
$fiber = $a->run(fn () => new Fiber(function () {
    say('started');
    $_GET = [witness('state')];
    Fiber::suspend();
    say('resumed');
}));
echo count(Scope\members($a)), "\n";
$b->run($fiber->start(...));
var_dump(Scope\members($b) === [$fiber]);
unset($b);
$a->run($fiber->resume(...));
echo count(scope_names()), "\n";
var_dump(method_exists($fiber, 'getScope'), method_exists(Generator::class, 'getScope'));

// The scope may die while the fiber's exception is on its way out.
$fiber = new Fiber(function () {
    $_GET = [witness('state')];
    Fiber::suspend();
    throw new Exception('from the fiber');
});
(new Scope())->run($fiber->start(...));
report_error($fiber->resume(...));
?>
--EXPECT--
0
started: b
bool(true)
resumed: b
state dies: a
1
bool(false)
bool(true)
state dies: root
Exception: from the fiber
