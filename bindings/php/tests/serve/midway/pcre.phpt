--TEST--
A replacement keeps its place in the subject, in whatever order others end
--FILE--
<?php
require __DIR__ . '/midway.inc';

// Too many groups for the block of offsets that PHP shares among matches.
$large = '/' . str_repeat('(a)?', 40) . 'b/';
$pause = fn () => Fiber::suspend() ?? 'X';
$print = function () {
    echo 'x';
    flush();
    return 'X';
};
$other = function () {
    Fiber::suspend();
    return preg_match('/z/', 'aaaaz');
};
race(
    'by choice',
    fn () => preg_replace_callback($large, $pause, 'b'),
    function () use ($pause) {
        return preg_replace_callback('/b/', fn () => $pause() . $pause(), 'abcdefg');
    },
    $other,
);
race(
    'for output',
    fn () => preg_replace_callback_array([$large => $pause, '/z/' => fn () => 'Z'], 'baaaaz'),
    fn () => preg_replace_callback('/b/', $print, 'abcdefg'),
);
?>
--EXPECT--
by choice: X | aXXcdefg | 1
for output: XaaaaZ | xaXcdefg
