--TEST--
A destructor that loads a class while its instance's request is unwound does not go on with an exit pending
--INI--
error_log=/dev/null
display_errors=0
--FILE--
<?php
require __DIR__ . '/../instance/instances.inc';

spl_autoload_register(loader_of(['Late' => 'class Late { function __construct() {} }']));
final class Loads
{
    public function __destruct()
    {
        new Late();
    }
}
$client = serve_in($instance = new Scope\Instance(), function () {
    $local = new Loads();
    trigger_error('', E_USER_ERROR);
});
var_dump($client->status, class_exists('Late', false), $instance->isReusable());
?>
--EXPECT--
int(500)
bool(true)
bool(false)
