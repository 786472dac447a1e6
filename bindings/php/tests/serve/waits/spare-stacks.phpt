--TEST--
Once a fiber has served, the stacks of ended fibers are used again, but not too many and none that went deep
--INI--
fiber.stack_size=20M
--FILE--
<?php
require __DIR__ . '/../server.inc';

// The size tells them from other mappings, and each one's guard page keeps it from merging with the next.
function stacks(): int
{
    preg_match_all('/ ---p .*\n(\w+)-(\w+) rw-p/', file_get_contents('/proc/self/maps'), $all, PREG_SET_ORDER);
    return count(array_filter($all, fn ($range) => abs(hexdec($range[2]) - hexdec($range[1]) - (20 << 20)) < 4 << 20));
}
function descend(int $levels): void
{
    $levels && array_map('descend', [$levels - 1]);
}
function overlap(int $count): void
{
    $fibers = array_map(fn () => new Fiber(fn () => Fiber::suspend()), range(1, $count));
    array_map(fn ($fiber) => $fiber->start(), $fibers);
    array_map(fn ($fiber) => $fiber->resume(), $fibers);
}

$others = stacks();
overlap(3);
echo 'before serving: ', stacks() - $others, "\n";
(new Fiber(Scope\serve(...)))->start(fn () => null, [], new Client());
foreach ([3, 2, 100] as $count) {
    overlap($count);
    echo "after $count: ", stacks() - $others, "\n";
}
(new Fiber(descend(...)))->start(1500);
echo 'after a deep one: ', stacks() - $others, "\n";
?>
--EXPECT--
before serving: 0
after 3: 3
after 2: 3
after 100: 64
after a deep one: 63
