--TEST--
SOAP faults end at most their request, and retire no worker
--EXTENSIONS--
soap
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

function refuse(): void
{
    $GLOBALS['server']->fault('Server', 'Refused');
}

function throws(): void
{
    throw new SoapFault('Server', 'Thrown');
}

$call = fn ($name) => '<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>' . "<$name/></e:Body></e:Envelope>";
$neighbour = begin(fn () => [Fiber::suspend(), print 'fine'], $beside = new Client());
foreach (['<not xml', '<a/>', $call('missing'), $call('refuse'), $call('throws')] as $message) {
    $client = serve(function () use ($message) {
        register_shutdown_function(fn () => [$GLOBALS['server'] = null, trigger_error('late'), print ' shutdown']);
        $GLOBALS['server'] = new SoapServer(null, ['uri' => 'urn:test']);
        $GLOBALS['server']->addFunction(['refuse', 'throws']);
        $GLOBALS['server']->handle($message);
        echo ' went on';
    });
    echo $client->status, ' ', preg_replace('~\s+~', ' ', strip_tags($client->body)), "\n";
}

$fail = function () {
    try {
        new SoapClient(__DIR__ . '/missing.wsdl');
    } catch (SoapFault $fault) {
        echo $fault->faultcode, "\n";
    }
};
$fail();
echo serve($fail)->body;
$cycle = new stdClass();
$cycle->self = $cycle;
unset($cycle);
var_dump(gc_collect_cycles() > 0, Scope\is_retiring());
finish($neighbour);
$beside->show();
?>
--EXPECTF--
500 %sBad Request shutdown
500 %sWrong Version shutdown
500 %sFunction 'missing' doesn't exist shutdown
500 %sRefused shutdown
500 %sThrown went on shutdown
WSDL
WSDL
bool(true)
bool(false)
response: 200 [] fine
