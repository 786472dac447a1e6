--TEST--
In a fiber too, the collector runs destructors in the scope that is current, and keeps none alive
--FILE--
<?php
final class Garbage
{
    public self $self;

    public function __destruct()
    {
        echo $_GET['name'] ?? 'root', "\n";
    }
}

$collect = function () {
    $garbage = new Garbage();
    $garbage->self = $garbage;
    unset($garbage);
    gc_collect_cycles();
};
(new Fiber(function () use ($collect) {
    foreach (['first', 'second'] as $name) {
        $scope = new Scope();
        $scope->run(fn () => $_GET['name'] = $name);
        $scope->run($collect);
        $weak = WeakReference::create($scope);
        unset($scope);
        var_dump($weak->get());
        $collect();
    }
}))->start();
?>
--EXPECT--
first
NULL
root
second
NULL
root
