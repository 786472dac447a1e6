--TEST--
Reading input suspends a handler only if its Exchange streams, and each request gets its own body wherever it reads
--EXTENSIONS--
simplexml
--FILE--
<?php
require __DIR__ . '/midway.inc';

$shared = new class {
    public function __get($name)
    {
        return file_get_contents('php://input');
    }
};
$readers = [
    '__get() of a shared object' => fn () => $shared->body,
    'a parser' => fn () => simplexml_load_file('php://input')->asXML(),
    'a sort' => function () {
        $pair = [1, 2];
        usort($pair, function () use (&$body) {
            return strlen($body = file_get_contents('php://input'));
        });
        return $body;
    },
    'an error handler' => function () {
        set_error_handler(fn () => print file_get_contents('php://input'));
        return $undefined;
    },
    'require_once' => function () use (&$library) {
        require_once $library;
        return $_GET['body'] ?? file_get_contents('php://input');
    },
];
foreach ([Client::class, StreamingClient::class] as $class) {
    $library = script('$_GET["body"] = file_get_contents("php://input");');
    foreach ($readers as $place => $read) {
        $calls = 0;
        $clients = array_map(fn ($letter) => new $class('<a>' . str_repeat($letter, 20_000) . '</a>', true), ['A', 'B']);
        $start = function ($client) use ($read, &$calls) {
            return begin(function () use ($client, $read, &$calls) {
                $client->calls = [];
                $body = $read();
                $calls += count(array_keys($client->calls, 'read'));
                echo $body;
            }, $client, ['REQUEST_METHOD' => 'PUT']);
        };
        finish(...array_map($start, $clients));
        $counts = array_map(fn ($client) => [substr_count($client->body, 'A'), substr_count($client->body, 'B')], $clients);
        echo "$class, $place: ", json_encode($counts), $calls ? ', suspended' : '', "\n";
    }
}
?>
--EXPECT--
Client, __get() of a shared object: [[20000,0],[0,20000]]
Client, a parser: [[20000,0],[0,20000]]
Client, a sort: [[20000,0],[0,20000]]
Client, an error handler: [[20000,0],[0,20000]]
Client, require_once: [[20000,0],[0,20000]]
StreamingClient, __get() of a shared object: [[20000,0],[0,20000]], suspended
StreamingClient, a parser: [[20000,0],[0,20000]], suspended
StreamingClient, a sort: [[20000,0],[0,20000]], suspended
StreamingClient, an error handler: [[20000,0],[0,20000]], suspended
StreamingClient, require_once: [[20000,0],[0,20000]], suspended
