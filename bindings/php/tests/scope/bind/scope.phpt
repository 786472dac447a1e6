--TEST--
A bound closure runs in its scope whoever calls it, and binding again replaces it
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b] = scopes('a', 'b');
$original = fn ($event) => say($event);
$bound = $a->bind($original);
$bound('direct');
$b->run($bound, 'run');
$bound->__invoke('__invoke');
[$bound, '__invoke']('array callable');
$bound(...)('first-class');
Closure::fromCallable($bound)('fromCallable');
array_map($bound, ['internal caller']);
(new Fiber($bound))->start('fiber');
(new ReflectionFunction($bound))->invoke('Reflection');
(new ReflectionFunction($bound))->getClosure()('getClosure');
(new ReflectionParameter($bound, 0))->getDeclaringFunction()->invoke('parameter');
(new ReflectionMethod($bound, '__invoke'))->invoke($bound, 'ReflectionMethod');
$b->bind($bound)('rebound');
Scope::getRootScope()->bind($bound)('root');
$original('original');
report_error($a->bind(fn () => throw new Exception('thrown')));
report_error(fn () => $a->bind('strlen'));
$a->bind(fn () => yield say('generator'))()->current();
register_shutdown_function($bound, 'shutdown');
?>
--EXPECT--
direct: a
run: a
__invoke: a
array callable: a
first-class: a
fromCallable: a
internal caller: a
fiber: a
Reflection: a
getClosure: a
parameter: a
ReflectionMethod: a
rebound: b
root: root
original: root
Exception: thrown
TypeError: Scope::bind(): Argument #1 ($closure) must be of type Closure, string given
generator: a
shutdown: a
