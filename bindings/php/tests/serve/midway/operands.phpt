--TEST--
Code that an operand runs as it is freed may suspend, although the other operand is gone
--FILE--
<?php
require __DIR__ . '/midway.inc';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Slow
{
    public $context;
    public function stream_open()
    {
        return true;
    }
    public function stream_close()
    {
        Fiber::suspend();
    }
}
stream_wrapper_register('slow', 'Slow');

$value = fn () => (object) [getmypid()];
$stream = fn () => [fopen('slow://', 'r')];
$uses = [
    'equal' => fn () => (int) ($value() == $stream()),
    'in_array' => fn () => (int) in_array([$value()], $stream()),
];
foreach ($uses as $name => $use) {
    race($name, $use, $use, fn () => count(array_map($value, range(1, 1000))));
}
?>
--EXPECT--
equal: 0 | 0 | 1000
in_array: 0 | 0 | 1000
