--TEST--
array_multisort() gives a request the engine's results, for seeded random arguments
--FILE--
<?php
require __DIR__ . '/midway.inc';

final class Word
{
    public function __construct(public string $text)
    {
    }
    public function __toString()
    {
        Fiber::getCurrent() && Fiber::suspend();
        return $this->text;
    }
}
function sorted(int $seed): string
{
    $random = new Random\Randomizer(new Random\Engine\Mt19937($seed));
    $pick = fn (...$options) => $options[$random->getInt(0, count($options) - 1)];
    $arguments = [];
    for ($size = $pick(0, 1, 5, 20), $left = $pick(1, 2, 3); $left--;) {
        $column = [];
        for ($i = $pick(...array_fill(0, 20, 0), ...[1]); $i < $size; $i++) {
            $text = $pick('a1', 'A10', 'a2', 'b', '3', '20');
            $column[$pick($i, "k$i")] = $pick($text, new Word($text));
        }
        $arguments[] = $column;
        $pick(0, 1) && $arguments[] = $pick(SORT_ASC, SORT_DESC, SORT_DESC, SORT_DESC, SORT_STRING, 99, 'x');
        $pick(0, 1, 1) && $arguments[] = $pick(SORT_REGULAR, SORT_NUMERIC, SORT_STRING, SORT_NATURAL, SORT_LOCALE_STRING) | $pick(0, SORT_FLAG_CASE);
    }
    try {
        @array_multisort(...$arguments);
    } catch (Error $error) {
        return $error->getMessage();
    }
    return json_encode($arguments);
}
$seeds = range(1, 200);
$expected = array_map(sorted(...), $seeds);
$got = [];
finish(...array_map(function ($seed) use (&$got) {
    return begin(function () use ($seed, &$got) {
        $got[$seed - 1] = sorted($seed);
    });
}, $seeds));
var_dump(count(array_unique($expected)) > 50, array_diff_assoc($expected, $got));
?>
--EXPECT--
bool(true)
array(0) {
}
