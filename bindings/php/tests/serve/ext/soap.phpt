--TEST--
A request that is suspended in a SOAP call leaves the errors of others alone
--EXTENSIONS--
soap
--FILE--
<?php
require __DIR__ . '/../server.inc';

function greet(string $name): string
{
    Fiber::suspend();
    return "hello $name";
}

final class Loopback extends SoapClient
{
    public function __doRequest($request, $location, $action, $version, $oneWay = false, $parser = null): ?string
    {
        Fiber::suspend();
        $server = new SoapServer(null, ['uri' => 'urn:test']);
        $server->addFunction('greet');
        ob_start();
        $server->handle($request);
        return ob_get_clean();
    }
}

$calls = fn ($name) => function () use ($name) {
    $greeting = (new Loopback(null, ['location' => 'test://', 'uri' => 'urn:test']))->greet($name);
    header_remove();
    echo $greeting;
};
$looks = function () {
    for ($i = 0; $i < 4; $i++) {
        echo (int) use_soap_error_handler(false);
        Fiber::suspend();
    }
};
together(first: $calls('one'), second: $calls('two'), third: $looks);
together(first: $calls('one'), second: $calls('two'));
var_dump(use_soap_error_handler(false));
?>
--EXPECT--
first: 200 [] hello one
second: 200 [] hello two
third: 200 [] 0000
first: 200 [] hello one
second: 200 [] hello two
bool(false)
