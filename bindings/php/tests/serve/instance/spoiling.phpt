--TEST--
An instance serves one request at a time, and none after one that did not end cleanly
--INI--
display_errors=0
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/instances.inc';

function after(string $name, Closure $handler, Client $client = new Client()): void
{
    $instance = new Scope\Instance();
    try {
        finish(begin_in($instance, $handler, $client));
    } catch (Exception) {
    }
    echo $name, ': ', $instance->isReusable() ? 'reusable' : 'spoiled', "\n";
}

after('return', fn () => print('fine'));
after('caught exception', fn () => report_error(fn () => throw new Exception()));
after('exit', fn () => exit());
after('exit in a fiber', fn () => (new Fiber(fn () => exit()))->start());
after('exit in a shutdown function', fn () => register_shutdown_function(fn () => exit()));
after('uncaught exception', fn () => throw new Exception());
after('handled exception', fn () => [set_exception_handler(fn () => null), throw new Exception()]);
after('fatal error', fn () => @trigger_error('fatal', E_USER_ERROR));
after('caught cancellation', function () {
    Scope\cancel(Scope::getCurrent());
    report_error(Fiber::suspend(...));
});
$gone = new Client();
$gone->before = fn () => false;
after('lost client', fn () => [print('x'), flush(), print('y')], $gone);
after('client lost at the end', fn () => print('x'), $gone);
$broken = new Client();
$broken->before = fn () => throw new Exception();
after('failing exchange', fn () => [print('x'), flush()], $broken);

$instance = new Scope\Instance();
$fiber = begin_in($instance, fn () => [report_error($instance->close(...)), Fiber::suspend()], $client = new Client());
report_error(fn () => serve_in($instance, fn () => null));
report_error($instance->close(...));
var_dump($instance->isReusable());
finish($fiber);
$client->show();
report_error(fn () => $instance->run($instance->close(...)));
report_error(fn () => serve_in($instance, fn () => null));

begin_in($instance, Fiber::suspend(...));
echo 'dropped fiber: ';
report_error(fn () => serve_in($instance, fn () => null));
$instance->close();
$instance->close();
report_error(fn () => serve_in($instance, fn () => null));
report_error(fn () => $instance->run(fn () => null));
report_error($instance->__construct(...));
report_error(fn () => clone $instance);
report_error(fn () => serialize($instance));
report_error(fn () => Scope\serve(fn () => null, [], new Client(), new stdClass()));
report_error(fn () => Scope\serve(fn () => null, [], new Client(), null));
var_dump($instance == new Scope\Instance());
?>
--EXPECT--
return: reusable
caught exception: reusable
exit: spoiled
exit in a fiber: spoiled
exit in a shutdown function: spoiled
uncaught exception: spoiled
handled exception: spoiled
fatal error: spoiled
caught cancellation: spoiled
lost client: spoiled
client lost at the end: reusable
failing exchange: spoiled
Error: Cannot serve in an instance that is already serving a request
Error: Cannot close an instance while it is serving a request
bool(true)
response: 200 [] Error: Cannot close an instance while it is serving a request
Error: Cannot close an instance while it is in run()
no error
dropped fiber: Error: Cannot serve in an instance that is spoiled: a request or a run() of it did not end cleanly
Error: Cannot serve in an instance that is closed
Error: Cannot run in an instance that is closed
Error: Cannot construct an instance twice
Error: Trying to clone an uncloneable object of class Scope\Instance
Exception: Serialization of 'Scope\Instance' is not allowed
TypeError: Scope\serve(): Argument #4 ($instance) must be of type ?Scope\Instance, stdClass given
no error
bool(false)
