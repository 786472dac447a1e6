--TEST--
A scope lives while something refers to it, and destructors run where they are released
--FILE--
<?php
require __DIR__ . '/../scopes.inc';

[$a, $b] = scopes('a', 'b');
$services = new WeakMap();
$services[$a] = witness('service');
$holder = $a->run(fn () => witness('object'));
$b->run(function () use (&$holder) {
    $holder = null;
});
$a->run(function () use (&$a) {
    $a = null;
    say('still running');
});
echo count($services), "\n";

$services[Scope::getRootScope()] = 'kept';
gc_collect_cycles();
echo $services[Scope::getCurrent()], "\n";
?>
--EXPECT--
object dies: b
still running: a
service dies: root
0
kept
