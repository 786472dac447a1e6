--TEST--
A handler of mbstring's deprecation of an encoding may suspend while others name theirs
--EXTENSIONS--
mbstring
--FILE--
<?php
require __DIR__ . '/midway.inc';

// The names are built at run time, so that they are counted.
$convert = function () {
    mb_strlen('', strtoupper('utf-8'));
    set_error_handler(fn () => Fiber::suspend());
    return mb_convert_encoding('ä', strtoupper('html-entities'), 'UTF-8');
};
$names = array_map(strtoupper(...), ['8bit', 'utf-16']);
$measure = fn () => mb_strlen('ää', $names[0]) . mb_strlen('ää', $names[1]);
for ($i = 0; $i < 3; $i++) {
    race('entities', $convert, $convert, $measure);
}
?>
--EXPECT--
entities: &auml; | &auml; | 42
entities: &auml; | &auml; | 42
entities: &auml; | &auml; | 42
