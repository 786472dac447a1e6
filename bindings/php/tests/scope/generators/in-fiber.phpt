--TEST--
A fiber suspends while a generator is inside run()
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b, $c, $d] = scopes('a', 'b', 'c', 'd');
$generator = $a->run(function () use ($c) {
    $c->run(function () {
        Fiber::suspend();
        say('inside run');
    });
    Fiber::suspend();
    say('generator');
    yield;
});
$fiber = $b->run(fn () => new Fiber(function () use ($generator) {
    $generator->current();
    say('fiber');
}));
$fiber->start();
report_error($generator->next(...));
say('main');
$d->run($fiber->resume(...));
$fiber->resume();
?>
--EXPECT--
Error: Cannot resume an already running generator
main: root
inside run: c
generator: a
fiber: b
