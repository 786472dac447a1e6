--TEST--
Swoole's coroutines beside bound closures, Fibers, captures, finalizers and fatal errors
--SKIPIF--
<?php

require __DIR__ . '/swoole.inc';
skip_without_swoole();
?>
--FILE--
<?php

require __DIR__ . '/swoole.inc';

with_swoole(<<<'PHP'
    [$a, $b, $c] = scopes('a', 'b', 'c');
    Co\run(function () use ($a, $b) {
        go($a->bind(function () { say('bound'); Co::sleep(0.001); say('bound again'); }));
        say('its creator');
        $b->run(go(...), function () use ($a) {
            $a->run(fn () => new Fiber(function () { Co::sleep(0.02); say('fiber'); }))->start();
            say('after the fiber');
        });
        var_dump(Fiber::getCurrent());
    });
    Co\run(function () {
        foreach (['x', 'y'] as $name) {
            go(fn () => var_dump(Scope\capture(function () use ($name) { echo $name; Co::sleep(0.001); echo $name; })));
        }
    });
    Co\run(function () use (&$c) {
        $c->run(go(...), fn () => [Scope\on_end(fn () => [Co::sleep(0.001), say('last work')]), Co::sleep(0.001)]);
        $c = null;
    });
    register_shutdown_function(say(...), 'shutdown');
    Co\run(fn () => $a->run(function () { Co::sleep(0.001); str_repeat('x', 1 << 40); }));
    PHP);
?>
--EXPECTF--
bound: a
its creator: root
NULL
bound again: a
fiber: a
after the fiber: b
string(2) "xx"
string(2) "yy"
last work: c

Fatal error: Allowed memory size %s
shutdown: root
exit status 255
