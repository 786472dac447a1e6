--TEST--
A debug or AddressSanitizer build reports a leak, so its silence elsewhere counts
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
PHP_DEBUG || getenv('SKIP_ASAN') || exit('skip this PHP reports no leaks');
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';
$report = getenv('SKIP_ASAN') ? 'Direct leak of 4321 byte' : 'Total 1 memory leaks detected';
var_dump(str_contains(php(with_scope('probe'), ['-r', 'new Scope(); probe_leak();']), $report));
?>
--EXPECT--
bool(true)
