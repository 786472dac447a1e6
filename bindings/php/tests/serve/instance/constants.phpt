--TEST--
Defaults that are constant expressions are right whoever evaluates them
--FILE--
<?php
require __DIR__ . '/instances.inc';

spl_autoload_register(loader_of([
    'Suit' => 'enum Suit: string { case Hearts = "H"; case Spades = "S"; }',
    'Limits' => 'class Limits { const MAX = 10; }',
    'Settings' => 'class Settings { static Suit $suit = Suit::Hearts; static float $max = Limits::MAX;
        static $list = [Limits::MAX => Suit::Spades]; }',
    'Needy' => 'class Needy { static $first = Limits::MAX; static $second = LATER . "!"; }',
    'Heir' => 'class Heir extends Needy { static $own = 1; }',
    'Circle' => 'class Circle { static $value = Radius::VALUE * 2; }',
    'Radius' => 'class Radius { const VALUE = 4; } Circle::$value++;',
]));

function memo(): array
{
    static $limit = Limits::MAX, $object = new ArrayObject();
    $object[] = $limit++;
    return [$limit, count($object)];
}

[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
$a->run(function () {
    Settings::$suit = Suit::Spades;
    Settings::$max++;
    memo();
});
everywhere('evaluated in one', fn () => [Settings::$suit, var_export(Settings::$max, true), Settings::$list], $a, $b);
everywhere('static variables', memo(...), $a, $b);

$a->run(fn () => report_error(fn () => Heir::$first));
$c = new Scope\Instance();
define('LATER', 'defined');
$b->run(fn () => Needy::$second .= '?');
everywhere('after a failure', fn () => [Heir::$first, Heir::$second, Heir::$own], $a, $b, $c);

$a->run(fn () => Circle::$value);
everywhere('evaluated again by its own load', fn () => Circle::$value, $b, $c);
?>
--EXPECT--
evaluated in one: ["H","10.0",{"10":"S"}] ["S","11.0",{"10":"S"}] ["H","10.0",{"10":"S"}]
static variables: [11,1] [12,2] [11,1]
Error: Undefined constant "LATER"
after a failure: [10,"defined!",1] [10,"defined!",1] [10,"defined!?",1] [10,"defined!",1]
evaluated again by its own load: 9 9 9
