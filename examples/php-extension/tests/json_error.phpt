--TEST--
Each scope has its own json_last_error()
--FILE--
<?php
json_encode(NAN);
[$a, $b] = [new Scope(), new Scope()];
$fiber = $a->run(fn () => new Fiber(function () {
    echo 'a, new: ', json_last_error_msg(), "\n";
    json_decode('{');
    Fiber::suspend();
    echo 'a: ', json_last_error_msg(), "\n";
}));
$fiber->start();
$b->run('json_decode', '[[1]]', depth: 1);
$fiber->resume();
echo 'b: ', $b->run('json_last_error_msg'), "\n";
echo 'root: ', json_last_error_msg(), "\n";
?>
--EXPECT--
a, new: No error
a: Syntax error
b: Maximum stack depth exceeded
root: Inf and NaN cannot be JSON encoded
