--TEST--
The extension of docs/extending/php-extensions.md
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/tenant.so
--FILE--
<?php
[$a, $b] = [new Scope(), new Scope()];
tenant(str_repeat('r', 2));
$a->run('tenant', str_repeat('x', 2));
$a->run('tenant', str_repeat('a', 2));
var_dump($a->run('tenant'), $b->run('tenant'), tenant());
?>
--EXPECT--
string(2) "aa"
NULL
string(2) "rr"
