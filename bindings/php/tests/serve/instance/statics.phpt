--TEST--
Each instance has its own static properties and static variables, copied from the root's
--FILE--
<?php
require __DIR__ . '/instances.inc';

trait Counts
{
    public static int $count = 0;

    public static function next(): int
    {
        static $n = 0;
        return ++$n;
    }
}

class Base
{
    public static $inherited = 'default';
    public static $redeclared = 'base';
    public static int $unset;

    public static function calls(): int
    {
        static $calls = 0;
        return ++$calls;
    }
}

interface Calls
{
    public static function calls(): int;
}

class Child extends Base
{
    use Counts;

    public static $redeclared = 'child';
}

class Other extends Base implements Calls
{
    use Counts;
}

function ticket(): int
{
    static $ticket = 0;
    return ++$ticket;
}

function unused_so_far(): array
{
    static $seen = [];
    $seen[] = count($seen);
    return $seen;
}

Base::$inherited = 'root';
ticket();
$a = new Scope\Instance();
Base::$inherited = 'later';
$b = new Scope\Instance();
everywhere('copied', fn () => Child::$inherited, $a, $b);

$a->run(function () {
    Child::$inherited = Child::$redeclared = 'a';
    Base::$unset = Child::$count = 7;
    Child::next();
    Child::calls();
    unused_so_far();
    ticket();
});
everywhere('inherited', fn () => [Base::$inherited, Base::$redeclared, Child::$redeclared], $a, $b);
everywhere('uninitialized', fn () => Base::$unset ?? 'unset', $a, $b);
everywhere('trait', fn () => [Child::$count, Other::$count, Child::next(), Other::next()], $a, $b);
everywhere('method', fn () => [Base::calls(), Child::calls()], $a, $b);
$calls = $b->run(Other::calls(...));
$a->run(fn () => [Other::calls(), Other::calls()]);
echo 'method of an interface: ', $b->run(Other::calls(...)) - $calls, "\n";
everywhere('function', fn () => [ticket(), unused_so_far()], $a, $b);
everywhere('first-class callable', ticket(...), $a, $b);
everywhere('reflection', fn () => (new ReflectionFunction('ticket'))->getStaticVariables(), $a, $b);

$make = fn () => new class {
    public static $value = 'default';
};
$a->run(fn () => $make()::$value = 'a');
everywhere('anonymous class', fn () => $make()::$value, $a, $b);

$a->run(function () {
    function declared_late(): int
    {
        static $n = 0;
        return ++$n;
    }

    class Late extends Child
    {
        public static $value = 'default';
    }

    Late::$value = declared_late();
});
everywhere('declared in an instance', fn () => [Late::$value, declared_late()], $a, $b);

// Hot enough for the JIT, which keeps the addresses.
$add = function () {
    for ($i = 0; $i < 500; $i++) {
        Other::$count++;
        ticket();
    }
};
for ($round = 0; $round < 30; $round++) {
    ($round % 3 ? $a : $b)->run($add);
}
everywhere('in a loop', fn () => [Other::$count, ticket()], $a, $b);
everywhere('made in an instance', fn () => (new Scope\Instance())->run(fn () => Base::$inherited), $a);
?>
--EXPECT--
copied: "later" "root" "later"
inherited: ["later","base","child"] ["a","base","a"] ["later","base","child"]
uninitialized: "unset" 7 "unset"
trait: [0,0,1,1] [7,0,2,1] [0,0,1,1]
method: [1,2] [2,3] [1,2]
method of an interface: 1
function: [2,[0]] [3,[0,1]] [2,[0]]
first-class callable: 3 4 3
reflection: {"ticket":3} {"ticket":4} {"ticket":3}
anonymous class: "default" "a" "default"
declared in an instance: ["default",1] [1,2] ["default",1]
in a loop: [0,4] [10000,10005] [5000,5004]
made in an instance: "later" "later"
