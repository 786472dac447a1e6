--TEST--
Xdebug names a bound closure by where the closure that it wraps was written
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
loading('xdebug') || exit('skip Xdebug is not installed for this PHP');
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';

$script = '$bound = (new Scope())->bind(fn () => array_column(xdebug_get_function_stack(), "function"));
    echo implode("\n", $bound()), "\n";';
echo php([...loading('xdebug'), ...with_scope()], ['-r', $script], ['XDEBUG_MODE' => 'develop']);
?>
--EXPECTF--
{main}
{closure:Command line code:1%S}
{closure:Command line code:1%S}
