--TEST--
A fiber belongs to the scope that constructs it, wherever it is started or resumed
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b, $c] = scopes('a', 'b', 'c');
$fiber = $a->run(fn () => new Fiber(function () use ($c) {
    say('started');
    $c->run(function () {
        Fiber::suspend();
        say('resumed inside run');
        (new Fiber(say(...)))->start('child');
    });
    try {
        Fiber::suspend();
    } catch (Exception $error) {
        say('thrown into');
        throw $error;
    }
}));
$b->run(function () use ($fiber) {
    $fiber->start();
    say('starter');
});
echo name_of($fiber->getScope()), "\n";
$fiber->resume();
say('resumer');
try {
    $b->run($fiber->throw(...), new Exception());
} catch (Exception) {
    say('caught');
}
unset($a);
echo name_of($fiber->getScope()), "\n";
?>
--EXPECT--
started: a
starter: b
a
resumed inside run: c
child: c
resumer: root
thrown into: a
caught: root
a
