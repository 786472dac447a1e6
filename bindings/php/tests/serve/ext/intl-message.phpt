--TEST--
A message that intl leaves without an error code is the request's too
--EXTENSIONS--
intl
--FILE--
<?php
require __DIR__ . '/../server.inc';

$failing = new Fiber(fn () => serve(function () {
    MessageFormatter::formatMessage('en', '{0', []);
    $message = intl_get_error_message();
    Fiber::suspend();
    var_export($message === intl_get_error_message() && $message !== 'U_ZERO_ERROR');
})->show());
$failing->start();
serve(fn () => print intl_get_error_message())->show();
$failing->resume();
?>
--EXPECT--
response: 200 [] U_ZERO_ERROR
response: 200 [] true
