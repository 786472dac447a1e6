--TEST--
The child of a proc_open() that cannot start its program runs no handler, and so serves nobody
--FILE--
<?php
require __DIR__ . '/../midway/midway.inc';

$worker = getmypid();
$start = function () {
    $process = proc_open([FOLDER . '/missing'], [], $pipes);
    return $process ? proc_close($process) : 127;
};
$other = fn () => getmypid() === $worker || fwrite(STDOUT, "The child serves\n");
race('an error handler', function () use ($start) {
    set_error_handler(fn () => Fiber::suspend());
    return $start();
}, $other);
race('an output handler', function () use ($start) {
    ob_start(fn ($text) => [Fiber::suspend(), is_numeric($text) ? $text : ''][1], 1);
    return $start();
}, $other);
?>
--EXPECT--
an error handler: 127 | 1
an output handler: 127 | 1
