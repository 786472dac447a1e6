--TEST--
A cancelled scope's generators get one Cancelled, where they wait
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function catching(string $name, ?iterable $source = null): Generator
{
    try {
        $source === null ? yield 1 : yield from $source;
        echo "$name went on\n";
    } catch (Scope\Cancelled) {
        say("$name cancelled");
    }
    yield 2;
    echo "$name ends\n";
}

function started(Scope $scope, string $name, ?iterable $source = null): Generator
{
    $generator = $scope->run(catching(...), $name, $source);
    $generator->current();
    return $generator;
}

function drain(Generator $generator): void
{
    while ($generator->valid()) {
        $generator->next();
    }
}

[$a, $b] = scopes('a', 'b');
$generators = [
    started($a, 'plain'),
    started($a, 'array', [1, 2, 3]),
    started($a, 'iterator', new ArrayIterator([1, 2, 3])),
    started($a, 'outer', started($a, 'inner')),
    started($a, 'outer of other', started($b, 'other inner')),
    started($b, 'other outer', started($a, 'inner of other')),
    started($a, 'outer of finished', $finished = started($b, 'finished')),
    started($a, 'outer of uncaught', $a->run(fn () => yield)),
];
[$sent, $thrown, $dropped] = [started($a, 'sent'), started($a, 'thrown'), started($a, 'dropped', [witness('value')])];
$unstarted = $a->run(fn () => yield print "never\n");
Scope\cancel($a);
drain($finished);
array_map(drain(...), $generators);
var_dump($sent->current(), $sent->send('x'), $thrown->throw(new Exception()));
report_error(fn () => iterator_to_array($unstarted));
unset($dropped);

echo "-- while it runs\n";
foreach ([fn () => yield, fn () => yield from [1], fn () => yield from catching('never')] as $wait) {
    [$own] = scopes('own');
    $running = $own->run(function () use ($own, $wait) {
        Scope\cancel($own);
        try {
            yield from $wait();
        } catch (Scope\Cancelled) {
            say('delegating');
        }
        yield from [1];
    });
    drain($running);
}
$running = ($own = new Scope())->run(fn () => [Scope\cancel($own), yield, print "never\n"]);
$running->current();
report_error($running->next(...));

echo "-- suspended in a fiber\n";
foreach ([true, false] as $is_same_scope) {
    [$own] = scopes('own');
    $generator = $own->run(function () {
        report_error(Fiber::suspend(...));
        yield;
        echo "only once\n";
    });
    $fiber = ($is_same_scope ? $own : $b)->run(fn () => new Fiber(drain(...)));
    $fiber->start($generator);
    Scope\cancel($own);
    $fiber->resume();
}
?>
--EXPECT--
finished went on
finished ends
plain cancelled: a
plain ends
array cancelled: a
array ends
iterator cancelled: a
iterator ends
inner cancelled: a
inner ends
outer cancelled: a
outer ends
other inner went on
other inner ends
outer of other cancelled: a
outer of other ends
inner of other cancelled: a
inner of other ends
other outer went on
other outer ends
outer of finished cancelled: a
outer of finished ends
outer of uncaught cancelled: a
outer of uncaught ends
sent cancelled: a
thrown cancelled: a
int(1)
int(2)
int(2)
Scope\Cancelled: The scope was cancelled
value dies: a
-- while it runs
delegating: own
delegating: own
delegating: own
Scope\Cancelled: The scope was cancelled
-- suspended in a fiber
Scope\Cancelled: The scope was cancelled
only once
Scope\Cancelled: The scope was cancelled
only once
