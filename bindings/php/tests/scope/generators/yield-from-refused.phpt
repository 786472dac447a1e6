--TEST--
A yield from that the engine refuses leaves the scope as it was
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function attempt(Closure $operand)
{
    try {
        yield from $operand();
    } catch (Error $error) {
        say($error->getMessage());
    }
}

[$a, $b] = scopes('a', 'b');
$finished = $b->run(fn () => yield);
$finished->next();
$a->run(attempt(...), fn () => $finished)->current();
$a->run(attempt(...), fn () => 42)->current();

$inner = $a->run(attempt(...), function () use (&$outer) {
    return $outer;
});
$outer = $b->run(fn () => yield from $inner);
$outer->current();

$closing = $a->run(function () use ($b) {
    try {
        yield;
    } finally {
        try {
            yield from $b->run(fn () => yield);
        } catch (Error $error) {
            say($error->getMessage());
        }
    }
});
$closing->current();
unset($closing);

// The function that yield from is compiled to does nothing when called by name.
$a->run(function () use ($b) {
    'Scope\{yield from}'($b->run(fn () => yield));
    say('called by name');
    yield;
})->current();
?>
--EXPECTF--
Generator passed to yield from was aborted without proper return and is unable to continue: a
Can use "yield from" only with arrays and Traversables: a
Impossible to yield from the Generator being currently run: a
Cannot use "yield from" in a force%cclosed generator: a
called by name: a
