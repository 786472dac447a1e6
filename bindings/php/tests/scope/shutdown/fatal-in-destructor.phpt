--TEST--
A fatal error in a generator that shutdown destroys leaves scopes usable
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a] = scopes('a');
$_GET = ['root'];
ob_start(fn ($output) => $output . 'output handler in ' . name_of(Scope::getRootScope()->run(Scope::getCurrent(...))));
$generator = $a->run(function () {
    try {
        yield;
    } finally {
        eval('function say() {}');
    }
});
$generator->current();
?>
--EXPECTF--
Fatal error: Cannot redeclare %a
output handler in root
