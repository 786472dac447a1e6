--TEST--
An error that ext/soap turns into an exception is not fatal
--EXTENSIONS--
soap
--FILE--
<?php
require __DIR__ . '/../server.inc';

serve(function () {
    register_shutdown_function(fn () => print 'shutdown');
    try {
        @new SoapClient(__FILE__);
    } catch (SoapFault) {
        echo 'caught ';
    }
})->show();
var_dump(error_get_last());
?>
--EXPECT--
response: 200 [] caught shutdown
NULL
