--TEST--
A fiber may enter an output handler while its request's buffers are being ended
--FILE--
<?php
require __DIR__ . '/../server.inc';

$client = new Client();
$client->before = function (string $method) use (&$sibling) {
    if ($method === 'write' && !$sibling->isStarted()) {
        $sibling->start();
    } elseif ($method === 'sleep') {
        $sibling->resume();
    }
};
serve(function () use (&$sibling) {
    ob_start(function (string $output) use (&$sibling) {
        if (Fiber::getCurrent() === $sibling) {
            Fiber::suspend();
        }
        return $output;
    }, 10000);
    ob_start(flags: 0);
    echo str_repeat('x', 10000);
    $sibling = new Fiber(function () {
        echo 'y';
        ob_flush();
    });
}, client: $client);
echo strlen($client->body), ' ', ltrim($client->body, 'x'), "\n";
?>
--EXPECT--
10001 y
