--TEST--
made_in() knows the scope of a tracked class's objects, and keeps neither alive
--FILE--
<?php
class Tracked
{
    public $number = 1;
}
final class Child extends Tracked
{
    public function __destruct()
    {
    }
}

$early = new Tracked();
var_dump(Scope\made_in($early));
Scope\track_objects(Tracked::class);
Scope\track_objects(Tracked::class);
$scope = new Scope();
[$object, $child] = $scope->run(fn () => [new Tracked(), new Child()]);
var_dump(Scope\made_in($early) === Scope::getRootScope(), Scope\made_in($object) === $scope, $object->number);

echo "- not tracked\n";
var_dump(Scope\made_in($child), Scope\made_in(new stdClass()));
$scope->run(fn () => new Tracked());
var_dump(Scope\made_in(clone $object));

echo "- another scope takes the place of one that is gone\n";
$id = spl_object_id($scope);
unset($scope);
$scope = new Scope();
var_dump(spl_object_id($scope) === $id, Scope\made_in($object));

try {
    Scope\track_objects(ArrayObject::class);
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
?>
--EXPECT--
NULL
bool(true)
bool(true)
int(1)
- not tracked
NULL
NULL
NULL
- another scope takes the place of one that is gone
bool(true)
NULL
Scope\track_objects(): Argument #1 ($class) must be a class that is written in PHP
