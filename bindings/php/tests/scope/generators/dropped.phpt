--TEST--
What a dropped generator causes runs in its scope
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b, $c] = scopes('a', 'b', 'c');
$inner = $b->run(function () {
    $local = witness('inner local');
    try {
        yield witness('value');
    } finally {
        say('inner finally');
    }
});
$outer = $a->run(function () use (&$inner) {
    $local = witness('outer local');
    try {
        yield from $inner;
    } finally {
        say('outer finally');
    }
});
$outer->valid();
$unstarted = $a->run(fn ($argument) => yield, witness('argument'));
$finished = $b->run(function () {
    return witness('result');
    yield;
});
$finished->valid();
$c->run(function () use (&$inner, &$outer, &$unstarted, &$finished) {
    $inner = null;
    $outer = null;
    $unstarted = null;
    $finished = null;
    say('dropper');
});
?>
--EXPECT--
inner finally: b
inner local dies: b
value dies: b
outer finally: a
outer local dies: a
argument dies: a
result dies: b
dropper: c
