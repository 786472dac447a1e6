--TEST--
A fatal error in nested run() calls, with fibers suspended inside run()
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b, $c] = scopes('a', 'b', 'c');
$_GET = ['root'];
$waiting = $a->run(fn () => new Fiber(fn () => $c->run(function () {
    $_GET = ['c'];
    Fiber::suspend();
    say("resumed sees $_GET[0]");
    Fiber::suspend();
})));
$waiting->start();
register_shutdown_function(function () use ($waiting) {
    say("shutdown sees $_GET[0]");
    gc_collect_cycles();
    $waiting->resume();
    say('after');
});
$a->run(fn () => $b->run(function () {
    $_GET = [Scope::getCurrent()];
    (new Fiber(fn () => (new Scope())->run(fn () => eval('function say() {}'))))->start();
}));
?>
--EXPECTF--
Fatal error: Cannot redeclare %a
shutdown sees root: root
resumed sees c: c
after: root
