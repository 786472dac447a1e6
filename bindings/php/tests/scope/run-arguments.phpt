--TEST--
run() takes any callable, and passes arguments as call_user_func() does
--FILE--
<?php
require __DIR__ . '/../scopes.inc';

class Target
{
    public function __call($name, $arguments)
    {
        return "$name in " . name_of(Scope::getCurrent());
    }

    public static function &reference()
    {
        static $value = 'unchanged';
        return $value;
    }

    public function callPrivate(Scope $scope)
    {
        return $scope->run([$this, 'hidden']);
    }

    private function hidden()
    {
        return 'private';
    }
}

[$a] = scopes('a');
echo $a->run(fn ($x, $y = 2, $z = 3) => "$x$y$z", 1, z: 4), "\n";
echo json_encode($a->run(fn (...$rest) => $rest, 1, extra: 2)), "\n";
echo json_encode($a->run(fn () => func_get_args(), ...range(1, 14))), "\n";
echo $a->run(callback: fn ($x) => $x, x: 'named callback'), "\n";
echo $a->run('str_pad', 'x', 3, pad_type: STR_PAD_LEFT), "\n";
echo $a->run([new Target(), 'magic']), "\n";
echo (new Target())->callPrivate($a), "\n";
$copy = $a->run(Target::reference(...));
$copy = 'changed';
echo Target::reference(), "\n";
$number = 1;
$a->run(fn (&$n) => $n++, $number);
echo $number, "\n";
report_error(fn () => $a->run());
report_error(fn () => $a->run('missing'));
report_error(fn () => $a->run(fn ($x) => 1, y: 1));
say('end');
?>
--EXPECTF--
124
{"0":1,"extra":2}
[1,2,3,4,5,6,7,8,9,10,11,12,13,14]
named callback
  x
magic in a
private
unchanged

Warning: {closure%S}(): Argument #1 ($n) must be passed by reference, value given in %s on line %d
1
ArgumentCountError: Scope::run() expects at least 1 argument, 0 given
TypeError: Scope::run(): Argument #1 ($callback) must be a valid callback, function "missing" not found or invalid function name
Error: Unknown named parameter $y
end: root
