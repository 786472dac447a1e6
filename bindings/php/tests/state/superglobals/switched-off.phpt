--TEST--
scope.superglobals=0 leaves the arrays shared
--INI--
scope.superglobals=off
--FILE--
<?php
(new Scope())->run(fn () => $_GET['shared'] = 'yes');
echo $_GET['shared'], "\n";
?>
--EXPECT--
yes
