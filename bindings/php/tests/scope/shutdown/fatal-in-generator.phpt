--TEST--
A fatal error in another scope's generator
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

$_GET = ['root'];
register_shutdown_function(fn () => say("shutdown sees $_GET[0]"));
[$a, $b] = scopes('a', 'b');
register_shutdown_function(say(...), 'registered later');
$inner = $b->run(fn () => yield eval('function say() {}'));
foreach ($a->run(fn () => yield from $inner) as $_) {
}
?>
--EXPECTF--
Fatal error: Cannot redeclare %a
shutdown sees root: root
registered later: root
