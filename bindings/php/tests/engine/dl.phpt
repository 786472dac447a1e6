--TEST--
dl() cannot load the extension
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';
$folder = dirname(getenv('SCOPE_EXTENSION'));
echo php(["extension_dir=$folder"], ['-r', 'dl("scope.so"); new Scope();'], UNCHECKED_MEMORY);
?>
--EXPECTF--
Warning: The scope extension cannot be loaded by dl(): use php.ini in %s

Fatal error: Unable to start scope module in %s
exit status 255
