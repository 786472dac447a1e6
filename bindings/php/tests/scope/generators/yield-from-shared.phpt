--TEST--
Several generators delegate to one, which returns or is aborted
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function delegate(string $name, Generator $inner)
{
    try {
        say("$name got " . yield from $inner);
    } catch (Throwable $error) {
        say("$name caught " . $error::class);
    }
    yield;
}

[$a, $b, $c, $d] = scopes('a', 'b', 'c', 'd');
foreach ([fn () => 'result', fn () => throw new Exception()] as $end) {
    $inner = $c->run(function () use ($end) {
        yield;
        say('inner');
        return $end();
    });
    $first = $a->run(delegate(...), 'first', $inner);
    $second = $b->run(delegate(...), 'second', $inner);
    $third = $d->run(delegate(...), 'third', $inner);
    array_map(fn ($generator) => $generator->current(), [$first, $second, $third]);
    $first->next();
    $second->current();
    $second->next();
    (new ReflectionGenerator($third))->getExecutingGenerator();
    $third->next();
    say('main');
}
?>
--EXPECT--
inner: c
first got result: a
second got result: b
third got result: d
main: root
inner: c
first caught Exception: a
second caught ClosedGeneratorException: b
third caught ClosedGeneratorException: d
main: root
