--TEST--
yield from runs each generator in its own scope, on the way in and back
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function leaf(bool $fails)
{
    say('leaf starts');
    yield 1;
    say('leaf ends');
    return $fails ? throw new Exception('thrown') : 'returned';
}

function delegate(string $name, iterable $inner)
{
    try {
        $result = yield from $inner;
    } catch (Exception $error) {
        say("$name caught");
        throw $error;
    }
    say("$name got $result");
    return $result;
}

[$a, $b] = scopes('a', 'b');
foreach ([false, true] as $fails) {
    // The innermost generator holds the only reference to its scope.
    $chain = scopes('c')[0]->run(leaf(...), $fails);
    $chain = delegate('third', $chain);
    $chain = $b->run(delegate(...), 'second', $chain);
    $chain = $a->run(delegate(...), 'first', $chain);
    report_error(function () use ($chain) {
        foreach ($chain as $value) {
            say('consumer');
        }
    });
}

// An Iterator has no scope, so it runs in that of the generator.
$iterator = new CallbackFilterIterator(new ArrayIterator([1]), fn () => !say('iterator'));
iterator_count($a->run(delegate(...), 'outer', $iterator));
?>
--EXPECT--
leaf starts: c
consumer: root
leaf ends: c
third got returned: root
second got returned: b
first got returned: a
no error
leaf starts: c
consumer: root
leaf ends: c
third caught: root
second caught: b
first caught: a
Exception: thrown
iterator: a
outer got : a
