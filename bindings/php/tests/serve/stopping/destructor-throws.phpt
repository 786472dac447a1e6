--TEST--
A destructor that throws while a request is unwound does not hide that it was stopped
--INI--
error_log=/dev/null
display_errors=0
--FILE--
<?php
require __DIR__ . '/../instance/instances.inc';

final class Thrower
{
    public function __destruct()
    {
        throw new Exception();
    }
}
$stops = ['exit' => fn () => exit, 'error' => fn () => trigger_error('', E_USER_ERROR), 'return' => fn () => null];
foreach ($stops as $name => $stop) {
    $seen = new ArrayObject();
    serve_in($instance = new Scope\Instance(), function () use ($stop, $seen) {
        try {
            (function (Thrower $local) use ($stop) {
                $stop();
            })(new Thrower());
        } catch (Exception) {
            $seen[] = 'caught';
        }
    });
    echo "$name: ", json_encode([...$seen, $instance->isReusable()]), "\n";
}
?>
--EXPECT--
exit: ["caught",false]
error: [false]
return: ["caught",true]
