--TEST--
Fibers and generators from before the first scope belong to the root
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

$fiber = new Fiber(function () {
    Fiber::suspend();
    say("fiber sees $_GET[0]");
});
$fiber->start();
$generator = (function () {
    yield;
    say("generator sees $_GET[0]");
    (new Scope())->run(say(...), 'first scopes are fine here too');
})();
$generator->current();
$_GET = ['root'];

(new Scope())->run(function () use ($fiber, $generator) {
    $fiber->resume();
    $generator->next();
});
var_dump($fiber->getScope() === Scope::getRootScope(), $generator->getScope() === $fiber->getScope());
?>
--EXPECT--
fiber sees root: root
generator sees root: root
first scopes are fine here too: unnamed
bool(true)
bool(true)
