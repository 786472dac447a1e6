--TEST--
A request neither draws from nor sets a sequence that boot or another request has seeded
--EXTENSIONS--
gmp
--FILE--
<?php
require __DIR__ . '/../server.inc';

$generators = [
    'mt_rand' => [mt_srand(...), fn () => mt_rand() . mt_rand()],
    'rand' => [srand(...), fn () => rand() . rand()],
    'shuffle' => [mt_srand(...), function () {
        $list = range(1, 30);
        shuffle($list);
        return implode($list);
    }],
    'str_shuffle' => [mt_srand(...), fn () => str_shuffle(implode(range('a', 'z')))],
    'array_rand' => [mt_srand(...), fn () => implode(array_rand(range(1, 200), 20))],
    'gmp' => [gmp_random_seed(...), fn () => (string) gmp_random_bits(64)],
];
foreach ($generators as $name => [$seed, $draw]) {
    $seed(1);
    $sequence = [$draw(), $draw()];
    $seed(1);
    $drawn = [];
    $request = function (bool $seeds) use ($seed, $draw, &$drawn) {
        $seeds && $seed(1);
        $first = $draw();
        Fiber::suspend();
        $drawn[] = [$first, $draw()];
    };
    $fibers = array_map(fn ($seeds) => begin(fn () => $request($seeds)), [true, false, true]);
    $first = $draw();
    finish(...$fibers);
    $drawn[] = [$first, $draw()];
    echo $name, ': ', implode(array_map(fn ($pair) => count(array_intersect_assoc($pair, $sequence)), $drawn)), "\n";
}
?>
--EXPECT--
mt_rand: 2022
rand: 2022
shuffle: 2022
str_shuffle: 2022
array_rand: 2022
gmp: 2022
