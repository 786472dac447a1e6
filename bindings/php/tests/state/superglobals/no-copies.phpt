--TEST--
Switching scopes copies no array, and neither does the next write
--SKIPIF--
<?php if (getenv('USE_ZEND_ALLOC') === '0') {
    die('skip needs the engine\'s allocator');
} ?>
--FILE--
<?php
$scope = new Scope();
$scope->run(function () {
    $_SERVER = range(1, 100000);
});
memory_reset_peak_usage();
$before = memory_get_peak_usage();
$scope->run(fn () => $_SERVER[0] = 'written');
var_dump(memory_get_peak_usage() - $before < 10000);
?>
--EXPECT--
bool(true)
