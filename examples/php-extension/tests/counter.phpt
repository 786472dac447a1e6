--TEST--
Each scope has its own counter
--FILE--
<?php
use function ScopeExample\increment;

[$a, $b] = [new Scope(), new Scope()];
$fiber = $a->run(fn () => new Fiber(function () {
    Fiber::suspend(increment());
    Fiber::suspend(increment());
}));
echo implode(' ', [increment(), $fiber->start(), $b->run(increment(...)), $a->run(increment(...))]), "\n";
echo implode(' ', [$b->run($fiber->resume(...)), increment(), (new Scope())->run(increment(...))]), "\n";
?>
--EXPECT--
1 1 1 2
3 2 1
