--TEST--
The JIT is on in the JIT modes, and compiles code that uses scopes
--SKIPIF--
<?php
str_ends_with((string) getenv('SCOPE_TEST_MODE'), '-jit') || exit('skip not a JIT mode');
?>
--FILE--
<?php
$before = opcache_get_status(false)['jit'];
require __DIR__ . '/run_workload.inc';
$after = opcache_get_status(false)['jit'];
var_dump($after['on'], $after['buffer_free'] < $before['buffer_free']);
var_dump(ini_get('opcache.jit') . '-jit' === getenv('SCOPE_TEST_MODE'));
?>
--EXPECT--
17 checks
bool(true)
bool(true)
bool(true)
