--TEST--
A scope is collected with a fiber that is suspended inside a generator under foreach
--FILE--
<?php
foreach ([0, 1, 2] as $steps) {
    $scope = new Scope();
    $scope->run(function () use ($steps) {
        $_POST = [$fiber = new Fiber(function () use ($steps) {
            $generator = (function () use ($steps) {
                while ($steps--) {
                    yield;
                }
                Fiber::suspend();
            })();
            foreach ($generator as $value) {
            }
        })];
        $fiber->start();
    });
    $reference = WeakReference::create($scope);
    unset($scope);
    gc_collect_cycles();
    gc_collect_cycles();
    var_dump($reference->get());
}
?>
--EXPECT--
NULL
NULL
NULL
