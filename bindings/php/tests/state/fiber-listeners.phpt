--TEST--
Scope\on_fiber() tells of each new fiber, where it is constructed
--FILE--
<?php

require __DIR__ . '/../scopes.inc';

$makers = new WeakMap();
Scope\on_fiber(fn (Fiber $fiber) => $makers[$fiber] = [name_of(Scope::getCurrent()), Fiber::getCurrent() !== null]);
[$a] = scopes('a');
$outer = $a->run(fn () => new Fiber(fn () => new Fiber('time')));
$outer->start();
echo json_encode([$makers[$outer], $makers[$outer->getReturn()]]), "\n";

Scope\on_fiber(fn () => throw new Exception('from a listener'));
report_error(fn () => new Fiber('time'));
report_error(fn () => new Fiber());
?>
--EXPECT--
[["a",false],["a",true]]
Exception: from a listener
ArgumentCountError: Fiber::__construct() expects exactly 1 argument, 0 given
