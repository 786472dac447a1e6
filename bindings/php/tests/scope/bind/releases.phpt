--TEST--
A bound closure lets go of its arguments, closure and scope as soon as the original would
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a] = scopes('a');
$captured = witness('captured');
$bound = $a->bind(function ($argument) use ($captured, &$bound) {
    unset($argument);
    $bound = null;
    say('still running');
});
unset($a, $captured);
$bound(witness('argument'));
echo count(scope_names()), "\n";
?>
--EXPECT--
argument dies: a
still running: a
captured dies: root
0
