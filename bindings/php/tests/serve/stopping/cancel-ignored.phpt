--TEST--
A cancelled request that still runs five seconds later is stopped
--FILE--
<?php
require __DIR__ . '/../server.inc';

$ignoring = fn (Closure $then) => function () use ($then) {
    register_shutdown_function(fn () => print 'shutdown');
    Scope\cancel(Scope::getCurrent());
    try {
        Fiber::suspend();
    } catch (Scope\Cancelled) {
        http_response_code(200);
    }
    while (true) {
        $then();
    }
};
$start = hrtime(true);
together(waits: $ignoring(Fiber::suspend(...)), works: $ignoring(fn () => usleep(200)));
var_dump(hrtime(true) - $start > 5e9, Scope\is_retiring());
?>
--EXPECT--
waits: 500 [] shutdown
works: 500 [] shutdown
bool(true)
bool(false)
