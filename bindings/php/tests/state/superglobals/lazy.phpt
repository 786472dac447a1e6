--TEST--
Code first compiled inside a scope does not give it the root's lazy auto-globals
--GET--
secret=1
--INI--
auto_globals_jit=1
register_argc_argv=0
--FILE--
<?php
$code = 'return count($_SERVER) . " " . count($_REQUEST);';
echo (new Scope())->run(fn () => eval($code)), "\n";
echo eval('return $_SERVER["QUERY_STRING"] . " " . $_REQUEST["secret"];'), "\n";
?>
--EXPECT--
0 0
secret=1 1
