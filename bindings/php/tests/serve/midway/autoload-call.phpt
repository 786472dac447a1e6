--TEST--
spl_autoload_call() waits for a class that a suspended request is loading
--FILE--
<?php
require __DIR__ . '/midway.inc';

$load = function (string $class) {
    Fiber::suspend();
    eval("class $class {}");
};
spl_autoload_register($load);
$call = fn ($class) => fn () => spl_autoload_call($class) . json_encode(class_exists($class, false));
$use = fn ($class) => fn () => json_encode(class_exists($class));
race('both call', $call('First'), $call('First'));
race('called first', $call('Second'), $use('Second'));
race('used first', $use('Third'), $call('Third'));

spl_autoload_unregister($load);
spl_autoload_register($boot = function (string $class) use (&$boot, $load) {
    spl_autoload_unregister($boot);
    spl_autoload_register($load);
    spl_autoload_call($class);
    echo json_encode(class_exists($class, false)), ' ';
});
race('passed on', $use('Fourth'), $use('Fourth'));
?>
--EXPECT--
both call: true | true
called first: true | true
used first: true | true
passed on: true true | true
