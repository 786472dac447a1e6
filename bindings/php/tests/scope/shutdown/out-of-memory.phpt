--TEST--
Running out of memory while making scopes ends the script cleanly
--INI--
memory_limit=4M
--SKIPIF--
<?php if (getenv('USE_ZEND_ALLOC') === '0') {
    die('skip needs the memory limit');
} ?>
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

$reserve = str_repeat('x', 500000);
register_shutdown_function(function () {
    ini_set('memory_limit', '64M');
    say('shutdown');
});
for ($chain = null;;) {
    $chain = [(new Scope())->run(function () {
        unset($_GET);
        yield;
    }), $chain];
    $chain[0]->current();
}
?>
--EXPECTF--
Fatal error: Allowed memory size of %a
shutdown: root
