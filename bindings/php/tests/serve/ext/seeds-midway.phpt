--TEST--
A request that suspends while an argument is converted goes on with its own sequence
--FILE--
<?php
require __DIR__ . '/../midway/midway.inc';

function pause(): void
{
    Fiber::getCurrent() && Fiber::suspend();
}
final class Letters
{
    public function __toString()
    {
        pause();
        return 'abcdefghijklmnop';
    }
}
set_error_handler(fn () => pause());
$uses = [
    'seeding' => fn () => [mt_srand(1.5), mt_rand()],
    'seeding with a mode' => fn () => [mt_srand(1, constant('MT_RAND_PHP')), mt_rand()],
    'drawing' => fn () => mt_rand(0, 1000000.5),
    'shuffling' => fn () => str_shuffle(new Letters()),
];
foreach ($uses as $name => $use) {
    $pages = [
        fn () => [mt_srand(3), $use()],
        fn () => [mt_srand(2), pause(), pause(), pause(), mt_rand()],
    ];
    $alone = array_map(fn ($page) => $page(), $pages);
    race($name, fn () => (int) ($pages[0]() === $alone[0]), fn () => (int) ($pages[1]() === $alone[1]));
}
?>
--EXPECT--
seeding: 1 | 1
seeding with a mode: 1 | 1
drawing: 1 | 1
shuffling: 1 | 1
