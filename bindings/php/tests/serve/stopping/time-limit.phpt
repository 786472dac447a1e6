--TEST--
max_execution_time counts a request's own CPU time
--INI--
max_execution_time=1
display_errors=0
log_errors=1
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/../server.inc';

function work(float $seconds): void
{
    $used = fn () => ($usage = getrusage())['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']
        + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e6;
    for ($end = $used() + $seconds; $used() < $end;) {
    }
}

function report(): void
{
    register_shutdown_function(fn () => print (error_get_last()['message'] ?? 'no error') . ' ' . connection_status());
}

together(
    endless: function () {
        report();
        for ($count = 0;; $count++) {
        }
    },
    // Every interrupt comes where the call's result is on its way.
    calls: function () {
        report();
        while (true) {
            strlen(password_hash('x', PASSWORD_BCRYPT, ['cost' => 4]) . 'y') || exit;
        }
    },
    waits: function () {
        report();
        for ($turn = 0; $turn < 12; $turn++) {
            usleep(100000);
            Fiber::suspend();
        }
    },
    raised: function () {
        echo ini_get('max_execution_time'), set_time_limit(0), ini_get('max_execution_time');
        for ($turn = 0; $turn < 12; $turn++) {
            work(0.1);
            Fiber::suspend();
        }
    },
);
var_dump(Scope\is_retiring());
?>
--EXPECT--
endless: 500 [] Maximum execution time of 1 second exceeded 2
calls: 500 [] Maximum execution time of 1 second exceeded 2
waits: 200 [] no error 0
raised: 200 [] 110
bool(false)
