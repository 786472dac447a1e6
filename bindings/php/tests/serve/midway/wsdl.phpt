--TEST--
allow_url_fopen stays off for others while a request fetches a WSDL
--EXTENSIONS--
soap
--INI--
allow_url_fopen=0
soap.wsdl_cache_enabled=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Slow
{
    public $context;

    public function stream_open(): bool
    {
        Fiber::suspend();
        return false;
    }

    public function url_stat(): array
    {
        return [];
    }
}
stream_wrapper_register('slow', Slow::class);

$fetch = function () {
    try {
        @new SoapClient('slow://service');
    } catch (SoapFault) {
        return 'fault';
    }
};
$open = fn () => @file_get_contents('data:,opened') ?: 'refused';
race('meanwhile', $fetch, $fetch, $open);
race('later', $open);
?>
--EXPECT--
meanwhile: fault | fault | refused
later: refused
