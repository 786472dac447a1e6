--TEST--
An extension with request state loads whether or not serve() was built, and has none outside requests
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/request_hooks.so
--FILE--
<?php
var_dump(request_number(), (new Scope())->run(request_number(...)));
?>
--EXPECT--
NULL
NULL
