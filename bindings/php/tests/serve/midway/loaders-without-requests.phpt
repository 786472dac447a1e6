--TEST--
A script that serves no request calls an autoloader once, however its fibers overlap
--FILE--
<?php
spl_autoload_register(function (string $class) {
    echo "Looking for $class\n";
    Fiber::suspend();
});
$fibers = [];
foreach (['First', 'Second'] as $class) {
    $fibers[] = $fiber = new Fiber(fn () => var_dump(class_exists($class)));
    $fiber->start();
}
foreach ($fibers as $fiber) {
    $fiber->resume();
}
?>
--EXPECT--
Looking for First
Looking for Second
bool(false)
bool(false)
