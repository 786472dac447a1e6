--TEST--
One call site passes named arguments to short-lived bound closures of different signatures
--FILE--
<?php
$closures = [fn ($a = 0, $b = 0) => "a=$a b=$b", fn ($b = 0, $a = 0) => "a=$a b=$b", fn (...$rest) => key($rest)];
$scope = new Scope();
$value = 2;
foreach ([...$closures, ...$closures] as $closure) {
    echo $scope->bind($closure)(b: abs(num: -1)), ', ', $scope->bind($closure)(a: 1, b: $value), "\n";
}
?>
--EXPECT--
a=0 b=1, a=1 b=2
a=0 b=1, a=1 b=2
b, a
a=0 b=1, a=1 b=2
a=0 b=1, a=1 b=2
b, a
