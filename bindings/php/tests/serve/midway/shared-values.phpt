--TEST--
A shared value does not look recursive because a suspended request is inside it
--FILE--
<?php
require __DIR__ . '/midway.inc';

final class Slow implements JsonSerializable
{
    public function __toString()
    {
        Fiber::suspend();
        return 'slow';
    }

    public function jsonSerialize(): mixed
    {
        return "$this";
    }

    public function __serialize(): array
    {
        return ["$this"];
    }

    public function __debugInfo(): array
    {
        return ["$this"];
    }
}
final class Memo implements JsonSerializable
{
    public function jsonSerialize(): mixed
    {
        static $items;
        return $items ??= [[new Slow()]];
    }

    public function __debugInfo(): array
    {
        return $this->jsonSerialize();
    }
}
final class Catalog implements JsonSerializable
{
    public static array $items;

    public function jsonSerialize(): mixed
    {
        return ['items' => self::$items];
    }
}
final class Page implements JsonSerializable
{
    public function __construct(private object $shop)
    {
    }

    public function jsonSerialize(): mixed
    {
        return ['items' => $this->shop->stock['items']];
    }
}

final class Registry
{
    public static array $items;
}
final class Listing implements JsonSerializable
{
    public function __construct(private Closure $find)
    {
    }

    public function jsonSerialize(): mixed
    {
        return ($this->find)();
    }
}
final class Cart
{
    public function __construct(private object $shop)
    {
    }

    public function __serialize(): array
    {
        return [$this->shop->stock];
    }
}

Registry::$items = [[new Slow()]];
$offers = [[new Slow()]];
Catalog::$items = $items = [new Slow()];
$shop = (object) ['stock' => ['items' => $items]];
$collection = new ArrayObject([$items]);
$queue = new SplQueue();
$queue[] = [$items];
$settings = ['group' => ['name' => getmypid()]];
$captured = [[new Slow()]];
$uses = [
    'from a static' => fn () => json_encode(new Catalog()),
    'from a service' => fn () => json_encode([new Page($shop)]),
    'from another class' => fn () => json_encode(new Listing(fn () => Registry::$items)),
    'from a global' => fn () => json_encode(new Listing(fn () => $GLOBALS['offers'])),
    'from a closure' => fn () => json_encode(new Listing(fn () => $captured)),
    'from a static variable' => fn () => json_encode(new Memo()),
    'dumped' => fn () => substr_count(print_r(new Memo(), true), 'slow'),
    'in an ArrayObject' => fn () => json_encode([$collection]),
    'serialize' => fn () => substr_count(serialize([$items]) . serialize($shop), 'slow'),
    'serialize, behind objects' => fn () => substr_count(serialize([[(object) [$shop]], new Cart($shop), $queue]), 'N;'),
    'sort' => function () use ($items) {
        $list = [$items, ['x']];
        return sort($list);
    },
    'array_multisort' => function () use ($items) {
        $list = [$items, ['x']];
        return array_multisort($list);
    },
    'array_unique' => fn () => count(array_unique([$items, ['x']], SORT_REGULAR)),
    'min of a list' => fn () => count(min([$items, ['x']])) + count(max([['x'], $items])),
    'min of two' => fn () => count(min($items, ['x'])) + count(max(['x'], $items)) + count(max($items, ['x'])),
    'a literal' => fn () => ['a'] < $items,
    'in_array' => fn () => in_array($items, [['slow']]),
    'array_walk_recursive' => function () use (&$settings) {
        return array_walk_recursive($settings, fn () => Fiber::suspend());
    },
];
unset($captured);
foreach ($uses as $name => $use) {
    race($name, $use, $use);
}
?>
--EXPECT--
from a static: {"items":["slow"]} | {"items":["slow"]}
from a service: [{"items":["slow"]}] | [{"items":["slow"]}]
from another class: [["slow"]] | [["slow"]]
from a global: [["slow"]] | [["slow"]]
from a closure: [["slow"]] | [["slow"]]
from a static variable: [["slow"]] | [["slow"]]
dumped: 1 | 1
in an ArrayObject: [{"0":["slow"]}] | [{"0":["slow"]}]
serialize: 2 | 2
serialize, behind objects: 0 | 0
sort: 1 | 1
array_multisort: 1 | 1
array_unique: 2 | 2
min of a list: 2 | 2
min of two: 3 | 3
a literal: 1 | 1
in_array: 1 | 1
array_walk_recursive: 1 | 1
