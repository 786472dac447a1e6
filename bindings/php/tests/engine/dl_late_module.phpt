--TEST--
No scope is made once dl() has loaded an extension whose state would be shared
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
loading('intl') || exit('skip intl is built in or absent');
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';
echo php(with_scope(), ['-r', 'new Scope(); dl("intl.so"); new Scope();']);
?>
--EXPECTF--
Fatal error: Uncaught Error: Cannot isolate the state of intl, which dl() loaded: use php.ini in %a
exit status 255
