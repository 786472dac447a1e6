--TEST--
A million scopes, used and dropped with the collector off, leave memory flat
--INI--
zend.enable_gc=0
--SKIPIF--
<?php if (getenv('USE_ZEND_ALLOC') === '0') {
    die('skip needs the engine\'s allocator');
} ?>
--FILE--
<?php
function use_scopes(int $count): void
{
    for ($i = 0; $i < $count; $i++) {
        $scope = new Scope();
        $scope->run(function () use ($i) {
            $_GET['id'] = "request $i";
            date_default_timezone_set('Asia/Tokyo');
            yield from (new Scope())->bind(fn () => yield)();
        })->current();
    }
}

use_scopes(1000);
$before = memory_get_usage();
use_scopes(PHP_DEBUG ? 10000 : 1000000);
var_dump(memory_get_usage() - $before);
?>
--EXPECT--
int(0)
