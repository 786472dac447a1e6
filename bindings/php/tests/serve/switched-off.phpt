--TEST--
serve() refuses to run with isolation switched off
--INI--
scope.superglobals=0
--FILE--
<?php
require __DIR__ . '/server.inc';

report_error(fn () => serve(fn () => null));
?>
--EXPECT--
Error: Scope\serve() cannot keep requests apart while scope.superglobals is off
