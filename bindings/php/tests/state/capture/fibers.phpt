--TEST--
A capture keeps what its fiber, and the fibers that it starts, print across suspensions
--FILE--
<?php

require __DIR__ . '/../../scopes.inc';

function talker(string $name): Fiber
{
    return new Fiber(function () use ($name) {
        echo "{$name}1 ";
        Fiber::suspend();
        echo "{$name}2 ";
    });
}

function capturing(Closure $callback): Fiber
{
    ($fiber = new Fiber(Scope\capture(...)))->start($callback);
    return $fiber;
}

$fibers = array_map(fn ($name) => capturing(function () use ($name) {
    ob_start();
    echo $name;
    echo Scope\capture(fn () => print(Fiber::suspend() . $name));
    Fiber::suspend();
    echo ob_get_clean(), '.';
}), ['a', 'b']);
echo 'between ';
finish(...$fibers);
echo $fibers[0]->getReturn(), $fibers[1]->getReturn(), "\n";

($stranger = talker('stranger'))->start();
$parent = capturing(function () use ($stranger, &$child, &$late) {
    ($child = talker('child'))->start();
    ($late = talker('late'))->start();
    $stranger->resume();
    Scope::getCurrent()->run(talker('loop')->start(...));
    Fiber::suspend();
});
finish($child, $parent, $late);
echo "| {$parent->getReturn()}|\n";

echo "a dropped fiber\n";
capturing(fn () => print(Fiber::suspend() . 'lost'));

// It ends while a child is suspended in a handler on its stack.
var_dump(Scope\capture(function () use (&$child) {
    echo 'kept';
    ($child = new Fiber(fn () => [ob_start(fn () => Fiber::suspend()), ob_end_flush()]))->start();
}));
$child->resume('gone');
var_dump(ob_get_level());
Scope\capture(fn () => eval('function talker() {}'));
?>
--EXPECTF--
between aa.bb.
stranger1 stranger2 loop1 late2 | child1 late1 child2 |
a dropped fiber
string(4) "kept"
int(0)

Fatal error: %s
