--TEST--
Beside Swoole, switches are reported by default, and scopes are refused where they are not
--SKIPIF--
<?php

require __DIR__ . '/swoole.inc';
skip_without_swoole();
?>
--FILE--
<?php

require __DIR__ . '/swoole.inc';

check_reports(swoole_settings());
?>
--EXPECT--
- in either order
child of a, a: no error
child of b, b: no error
child of a, a: no error
child of b, b: no error
- turned off
Error: Cannot enter a scope in this coroutine, as its switches go unreported: swoole.enable_fiber_mock is off
Error: Cannot enter a scope in this coroutine, as its switches go unreported: swoole.enable_fiber_mock is off
- an older coroutine
Error: Cannot enter a scope in this coroutine, as its switches go unreported: it was created while swoole.enable_fiber_mock was off, or not by Swoole
no error
- turned off in a coroutine
bool(false)
Error: Cannot enter a scope in this coroutine, as its switches go unreported: swoole.enable_fiber_mock is off
