--TEST--
A tick function runs only in the request that registered it
--FILE--
<?php
require __DIR__ . '/../server.inc';

function tick(): void
{
    declare(ticks=1) {
        $once = true;
    }
}

$own = fn ($mark) => function () use ($mark) {
    register_tick_function(fn () => print $mark);
    tick();
    Fiber::suspend();
    tick();
};
together(a: $own('a'), b: $own('b'), none: tick(...));
tick();
register_tick_function(fn () => print 'boot ');
together(a: $own('a'), none: tick(...));
?>
--EXPECTREGEX--
a: 200 \[\] a+
b: 200 \[\] b+
none: 200 \[\] 
a: 200 \[\] a+
none: 200 \[\] boot( boot)*
