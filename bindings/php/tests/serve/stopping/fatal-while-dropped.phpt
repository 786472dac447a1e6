--TEST--
Fibers still switch after a fatal error in a request whose own fiber is being dropped
--INI--
display_errors=0
log_errors=1
error_log=/dev/null
--ENV--
USE_ZEND_ALLOC=1
ASAN_OPTIONS=detect_leaks=0
--FILE--
<?php
require __DIR__ . '/../server.inc';

$neighbour = begin(fn () => [Fiber::suspend(), print 'fine'], $beside = new Client());
$dropped = begin(function () {
    try {
        Fiber::suspend();
    } finally {
        eval('function serve() {}');
    }
});
$dropped = null;
finish($neighbour);
$beside->show();
var_dump(Scope\is_retiring());
?>
--EXPECT--
response: 200 [] fine
bool(true)
