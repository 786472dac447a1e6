--TEST--
The worker retires before what SoapClient's faults leak reaches the memory limit
--EXTENSIONS--
soap
--INI--
memory_limit=128M
log_errors=1
error_log=/dev/null
--ENV--
USE_ZEND_ALLOC=1
ASAN_OPTIONS=detect_leaks=0
--FILE--
<?php
require __DIR__ . '/../../child.inc';
require __DIR__ . '/../server.inc';

// It has a large schema, and no service.
$wsdl = temporary_folder() . '/broken.wsdl';
file_put_contents($wsdl, '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"><types>'
    . '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a" type="string" default="'
    . str_repeat('x', 2 << 20) . '"/></schema></types></definitions>');

$answers = [];
for ($i = 0; $i < 100 && !Scope\is_retiring(); $i++) {
    $answers[] = serve(function () use ($wsdl) {
        try {
            new SoapClient($wsdl);
        } catch (SoapFault $fault) {
            echo $fault->faultcode;
        }
    })->body;
}
echo implode(' ', array_unique($answers)), "\n";
var_dump($i > 20, Scope\is_retiring() || memory_get_usage() < 32 << 20);
?>
--EXPECT--
WSDL
bool(true)
bool(true)
