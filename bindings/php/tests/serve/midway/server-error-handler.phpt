--TEST--
A request gets the server's error handler while the server is suspended in it
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('display_errors', '0');
ini_set('log_errors', '0');

function handler(string $name): Closure
{
    return function (int $type, string $message) use ($name) {
        if ($message === 'quiet') {
            set_error_handler(fn () => null);
            restore_error_handler();
        }
        $message === 'request' ? print $name : Fiber::suspend();
    };
}
function ask(string $title): void
{
    race($title, fn () => trigger_error('request') ? '.' : '');
}
function ask_during(string $error, string $title): void
{
    $server = new Fiber(fn () => trigger_error($error));
    $server->start();
    ask($title);
    $server->resume();
}

set_error_handler(handler('first'));
ask_during('server', 'before any request');
ask_during('quiet', 'after it has set another for a moment');
set_error_handler(handler('second'));
ask_during('server', 'stacked');
set_error_handler(null);
ask('turned off');
restore_error_handler();
restore_error_handler();
ask_during('server', 'restored');
restore_error_handler();
ask('none');
?>
--EXPECT--
before any request: first.
after it has set another for a moment: first.
stacked: second.
turned off: .
restored: first.
none: .
