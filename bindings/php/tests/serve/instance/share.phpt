--TEST--
Scope\share() keeps the statics of a namespace or a class shared
--FILE--
<?php
require __DIR__ . '/instances.inc';

foreach (['App\Log', 'App\Log\Sink', 'App\Login', 'Lib\Cache', 'Late\Comer', 'Revolt\Loop', 'Ample\Room'] as $class) {
    [$space, $name] = preg_split('/\\\\(?=\w+$)/', $class);
    eval("namespace $space; class $name { static \$n = 0; static function next() { static \$n = 0; return ++\$n; } }");
    $classes[] = $class;
}
eval('namespace React\Async; function next() { static $n = 0; return ++$n; }');
eval('namespace Lib; function next() { static $n = 0; return ++$n; }');

Scope\share('\app\LOG');
Scope\share('Lib\\');
[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
Late\Comer::$n = 10;
$a->run(function () {
    Late\Comer::$n = witness('what the instance had');
    Scope\share('Late');
});
foreach ($classes as $class) {
    everywhere($class, fn () => [++$class::$n, $class::next()], $a, $b);
}
everywhere('a function of a loop', React\Async\next(...), $a, $b);
everywhere('a function', Lib\next(...), $a, $b);

$heir = new class extends Lib\Cache {
    public static $own = 0;
};
everywhere('an anonymous heir', fn () => [++$heir::$own, ++$heir::$n], $a, $b);
$a->close();
echo Late\Comer::$n, "\n";
report_error(fn () => Scope\share(''));
report_error(fn () => Scope\share('\\'));
report_error(fn () => Scope\share("a\0"));
?>
--EXPECT--
App\Log: [1,1] [2,2] [3,3]
App\Log\Sink: [1,1] [2,2] [3,3]
App\Login: [1,1] [1,1] [1,1]
Lib\Cache: [1,1] [2,2] [3,3]
Late\Comer: [11,1] [12,2] [13,3]
Revolt\Loop: [1,1] [2,2] [3,3]
Ample\Room: [1,1] [1,1] [1,1]
a function of a loop: 1 2 3
a function: 1 2 3
an anonymous heir: [1,4] [1,5] [1,6]
what the instance had dies: unnamed
13
ValueError: Scope\share(): Argument #1 ($prefix) must name a namespace or a class
ValueError: Scope\share(): Argument #1 ($prefix) must name a namespace or a class
ValueError: Scope\share(): Argument #1 ($prefix) must not contain any null bytes
