--TEST--
A script that uses no scope keeps its object ids and its lazy auto-globals
--INI--
auto_globals_jit=1
register_argc_argv=0
--FILE--
<?php
function inner()
{
    yield 1;
}

function outer()
{
    yield from inner();
}

$generator = outer();
$generator->current();
$fiber = new Fiber('Fiber::suspend');
$fiber->start();
echo spl_object_id($generator), spl_object_id($fiber), spl_object_id(new stdClass()), "\n";
var_dump(array_key_exists('_REQ' . 'UEST', $GLOBALS));
?>
--EXPECT--
134
bool(false)
