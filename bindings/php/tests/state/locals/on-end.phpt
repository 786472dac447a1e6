--TEST--
Scope\on_end() runs each callback once, in its scope, however that dies
--FILE--
<?php

require __DIR__ . '/../../scopes.inc';

report_error(fn () => Scope\on_end(fn () => null));

[$a, $b, $c] = scopes('a', 'b', 'c');
$a->run(function () {
    Scope\on_end(fn () => Scope\on_end(fn () => say('added late')));
    Scope\on_end(fn () => throw new Exception('thrown'));
    Scope\on_end(fn () => say('after the throw'));
});
report_error(function () use (&$a) {
    $a = null;
});

$b->run(fn () => Scope\on_end(fn () => say('cycle through ' . name_of($b))));
$b = null;
gc_collect_cycles();

$c->run(fn () => Scope\on_end(fn () => print("at shutdown\n")));
$also = $c;
echo "done\n";
?>
--EXPECT--
Error: The root scope does not end: use register_shutdown_function()
after the throw: a
added late: a
Exception: thrown
cycle through b: b
done
at shutdown
