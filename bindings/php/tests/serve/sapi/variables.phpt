--TEST--
A malformed $server is refused by key, before the Exchange is called
--FILE--
<?php
require __DIR__ . '/../server.inc';

$client = new Client();
foreach (
    [
        ['REQUEST_METHOD' => 'GET /'], ['REQUEST_METHOD' => ''], ['CONTENT_LENGTH' => '-1'], ['CONTENT_LENGTH' => '1e3'],
        ['QUERY_STRING' => ['a']], ['HTTP_COOKIE' => "a\0b"], ['HTTP_HOST' => null], ['text'], ['' => 'x'],
    ] as $server
) {
    report_error(fn () => Scope\serve(fn () => print 'ran', $server, $client));
}
echo count($client->calls), " calls\n";
serve(fn () => print $_SERVER['SERVER_PORT'] . ' ' . $_SERVER['REQUEST_TIME'], ['SERVER_PORT' => 80, 'REQUEST_TIME' => 5])->show();
Scope\serve(fn () => print json_encode([$_GET, getallheaders()]), [], $client);
$client->show();
serve(fn () => print filter_input(INPUT_SERVER, 'HTTP_A'), ['HTTP_A' => 'own'])->show();
?>
--EXPECT--
ValueError: Scope\serve(): Argument #2 ($server) key "REQUEST_METHOD" must be an HTTP method
ValueError: Scope\serve(): Argument #2 ($server) key "REQUEST_METHOD" must be an HTTP method
ValueError: Scope\serve(): Argument #2 ($server) key "CONTENT_LENGTH" must be a number of bytes
ValueError: Scope\serve(): Argument #2 ($server) key "CONTENT_LENGTH" must be a number of bytes
ValueError: Scope\serve(): Argument #2 ($server) key "QUERY_STRING" must be a string
ValueError: Scope\serve(): Argument #2 ($server) key "HTTP_COOKIE" must not contain any null bytes
ValueError: Scope\serve(): Argument #2 ($server) key "HTTP_HOST" must be a string
ValueError: Scope\serve(): Argument #2 ($server) key 0 must be a variable's name
ValueError: Scope\serve(): Argument #2 ($server) key "" must be a variable's name
0 calls
response: 200 [] 80 5
response: 200 [] [[],[]]
response: 200 [] own
