--TEST--
Requests whose Exchange suspends in read() each get their own body, whatever the read is beneath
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
$library = script('function body() { return $_GET["body"] ??= file_get_contents("php://input"); } body();');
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
    'require_once' => function () use ($library) {
        require_once $library;
        return body();
    },
];
foreach ($readers as $place => $read) {
    $clients = array_map(fn ($letter) => new Client('<a>' . str_repeat($letter, 20_000) . '</a>', true), ['A', 'B']);
    finish(...array_map(fn ($client) => begin(fn () => print $read(), $client, ['REQUEST_METHOD' => 'PUT']), $clients));
    $counts = array_map(fn ($client) => [substr_count($client->body, 'A'), substr_count($client->body, 'B')], $clients);
    echo "$place: ", json_encode($counts), "\n";
}
?>
--EXPECT--
__get() of a shared object: [[20000,0],[0,20000]]
a parser: [[20000,0],[0,20000]]
a sort: [[20000,0],[0,20000]]
an error handler: [[20000,0],[0,20000]]
require_once: [[20000,0],[0,20000]]
