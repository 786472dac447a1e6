--TEST--
HEAD on an endless stream ends when its client goes, and no earlier
--FILE--
<?php
require __DIR__ . '/../server.inc';

foreach ([fn () => [print 'tick', flush()], fn () => print str_repeat('x', 8192)] as $send) {
    [$client, $writes, $rounds] = [new Client(), 0, 0];
    $client->before = function ($method) use (&$writes) {
        return $method !== 'write' || ++$writes < 5;
    };
    serve(function () use ($send, &$rounds) {
        while (++$rounds) {
            $send();
        }
    }, ['REQUEST_METHOD' => 'HEAD'], $client)->show("after $rounds");
}
echo implode(' ', serve(fn () => print 'small', ['REQUEST_METHOD' => 'HEAD'])->calls), "\n";
?>
--EXPECT--
after 5: 200 [] 
after 5: 200 [] 
start
