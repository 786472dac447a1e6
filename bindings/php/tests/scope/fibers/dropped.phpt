--TEST--
A fiber dropped inside run() unwinds in its own scopes, and keeps both until then
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b, $c] = scopes('a', 'b', 'c');
$fiber = $a->run(fn () => new Fiber(function (Scope $other) {
    try {
        $other->run(function () {
            try {
                Fiber::suspend();
            } finally {
                say('inner finally');
            }
        });
    } finally {
        say('outer finally');
    }
}));
$fiber->start($b);
unset($a, $b);
gc_collect_cycles();
echo count(scope_names()), "\n";
$c->run(function () use (&$fiber) {
    $fiber = null;
    say('dropper');
});
echo count(scope_names()), "\n";
?>
--EXPECT--
3
inner finally: b
outer finally: a
dropper: c
1
