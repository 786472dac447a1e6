--TEST--
A cancelled generator whose delegate was aborted gets its Cancelled, and releases that delegate once
--FILE--
<?php
function leaf()
{
    yield 1;
    throw new Exception();
}
function outer(Generator $leaf)
{
    try {
        yield from $leaf;
    } catch (Throwable $error) {
        echo $error::class, ' on line ', $error->getLine(), "\n";
    }
}
$scope = new Scope();
$leaf = leaf();
$watch = WeakReference::create($leaf);
$outer = $scope->run(outer(...), $leaf);
$outer->current();
try {
    $leaf->next();
} catch (Exception) {
}
Scope\cancel($scope);
$outer->next();
unset($outer, $error);
var_dump($watch->get() !== null);
unset($leaf);
var_dump($watch->get() !== null);
?>
--EXPECTF--
Scope\Cancelled on line %d
bool(true)
bool(false)
