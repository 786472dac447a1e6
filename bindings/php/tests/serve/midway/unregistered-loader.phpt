--TEST--
An autoloader that one request unregisters lives until another has returned from it
--FILE--
<?php
require __DIR__ . '/midway.inc';

final class Loader
{
    public static int $count = 0;

    public function __construct(private string $code)
    {
        self::$count++;
    }

    public function load(string $class): void
    {
        Fiber::suspend();
        Fiber::suspend();
        echo self::$count, ' ';
        eval(sprintf($this->code, $class));
    }

    public function __destruct()
    {
        self::$count--;
    }
}

race('loaded', function () {
    spl_autoload_register($load = [new Loader('class %s {}'), 'load']);
    Fiber::suspend();
    return spl_autoload_unregister($load);
}, fn () => get_class(new Basket()));
echo Loader::$count, "\n";
?>
--EXPECT--
loaded: 1 | 1 Basket
0
