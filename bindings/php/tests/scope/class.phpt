--TEST--
Scope is a final identity: no clone, serialization, properties or equality
--FILE--
<?php
require __DIR__ . '/../scopes.inc';

$class = new ReflectionClass(Scope::class);
var_dump($class->isFinal(), $class->isCloneable());
echo implode(' ', get_class_methods(Scope::class)), "\n";
$scope = new Scope();
report_error(fn () => clone $scope);
report_error(fn () => serialize($scope));
report_error(fn () => unserialize('O:5:"Scope":0:{}'));
report_error(fn () => $scope->name = 1);
report_error(fn () => new Scope(1));
var_dump($scope == new Scope(), $scope == $scope, Scope::getRootScope() === Scope::getCurrent());
?>
--EXPECT--
bool(true)
bool(false)
__construct run bind getCurrent getRootScope
Error: Trying to clone an uncloneable object of class Scope
Exception: Serialization of 'Scope' is not allowed
Exception: Unserialization of 'Scope' is not allowed
Error: Cannot create dynamic property Scope::$name
ArgumentCountError: Scope::__construct() expects exactly 0 arguments, 1 given
bool(false)
bool(true)
bool(true)
