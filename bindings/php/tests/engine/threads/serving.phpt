--TEST--
Four threads serve requests in instances at once, twice over, and then new threads do
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
PHP_ZTS || exit('skip needs a thread-safe PHP');
function_exists('Scope\serve') || exit('skip needs serve()');
?>
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/threads.so
--FILE--
<?php
threads_serve(__DIR__ . '/serving.inc', 2);
threads_serve(__DIR__ . '/serving.inc', 1);
?>
--EXPECTREGEX--
(6 checks\n){11}6 checks
