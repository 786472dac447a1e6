--TEST--
An instance shares no reference with the root, and keeps the types of its own
--FILE--
<?php
require __DIR__ . '/instances.inc';

class Holder
{
    public static int $typed = 1;
    public static $alias;
    public static $nested;
    public static $loop;
    public static $object;
}

$global = 1;
Holder::$typed = &$global;
Holder::$alias = &Holder::$typed;
Holder::$nested = ['deep' => ['in' => &$global], 'plain' => [1]];
Holder::$loop = ['n' => 0];
Holder::$loop['self'] = &Holder::$loop;
Holder::$object = new stdClass();
for ($wide = [&$global], $i = 0; $i < 60; $i++) {
    $wide = [$wide, $wide];
}

$a = new Scope\Instance();
$b = new Scope\Instance();
$a->run(function () {
    Holder::$nested['deep']['in'] = 2;
    Holder::$loop['self']['self']['n'] = 5;
    Holder::$object->shared = true;
    report_error(fn () => Holder::$alias = 'text');
});
everywhere('linked', fn () => [Holder::$typed, Holder::$alias, $GLOBALS['global'], Holder::$nested['deep']], $a, $b);
everywhere('cycle', fn () => Holder::$loop['n'], $a, $b);
everywhere('objects are shared', fn () => Holder::$object, $a, $b);

$a->run(function () use (&$kept) {
    $holder = new stdClass();
    $holder->value = &Holder::$typed;
    $kept = $holder;
});
report_error(fn () => $kept->value = 'text');
$a->close();
report_error(fn () => $kept->value = 'text');
?>
--EXPECT--
TypeError: Cannot assign string to reference held by property Holder::$typed of type int
linked: [1,1,1,{"in":1}] [2,2,2,{"in":2}] [1,1,1,{"in":1}]
cycle: 0 5 0
objects are shared: {"shared":true} {"shared":true} {"shared":true}
TypeError: Cannot assign string to reference held by property Holder::$typed of type int
no error
