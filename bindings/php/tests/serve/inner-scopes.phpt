--TEST--
A scope inside a request shares its response and settings, and nothing of the RFC's
--FILE--
<?php
require __DIR__ . '/server.inc';

serve(function () {
    ini_set('precision', '3');
    date_default_timezone_set('Asia/Tokyo');
    set_error_handler(fn () => print 'handled ');
    ob_start(fn ($text) => "[$text]");
    (new Scope())->run(function () {
        header('Inner: 1');
        echo $undefined, json_encode([$_GET, date_default_timezone_get(), (string) (1 / 3)]);
    });
    Scope::getRootScope()->run(fn () => print 'root: ' . ini_get('precision') . "\n");
    $inner = serve(fn () => print json_encode([$_GET, ini_get('precision'), ob_get_level()]), ['QUERY_STRING' => 'b=2']);
    echo " $inner->body ", json_encode($_GET);
}, ['QUERY_STRING' => 'a=1'])->show();

$caller = new Scope();
$client = new Client('body');
$client->before = fn ($method) => print $method . (Scope::getCurrent() === $caller ? " in the caller\n" : " elsewhere\n");
$caller->run(serve(...), fn () => print 'x', post('body'), $client);
?>
--EXPECT--
root: 14
response: 200 [Inner: 1] [handled [[],"UTC","0.333"] [{"b":"2"},"14",0] {"a":"1"}]
read in the caller
start in the caller
write in the caller
