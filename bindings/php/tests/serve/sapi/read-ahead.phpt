--TEST--
A body is read before the handler, whatever the method, up to post_max_size
--INI--
post_max_size=100000
--FILE--
<?php

require __DIR__ . '/../server.inc';

function try_body(string $name, int $size, array $server, string $class = Client::class): void
{
    $body = substr(str_repeat(implode(',', range(1, 999)), 100), 0, $size);
    $client = new $class($body);
    serve(function () use ($client, $body) {
        $before = count($client->calls);
        $is_whole = file_get_contents('php://input') === $body && file_get_contents('php://input') === $body;
        echo $is_whole ? 'whole' : 'WRONG', $before ? ', before' : '', count($client->calls) > $before ? ', during' : '';
    }, $server + ['REQUEST_METHOD' => 'PUT'], $client);
    echo "$name: $client->body\n";
}

foreach ([1, 16384, 16385, 100000, 100001] as $size) {
    try_body("$size bytes", $size, ['CONTENT_LENGTH' => "$size"]);
}
foreach ([0, 40000, 100000, 300000] as $size) {
    try_body("$size bytes without a length", $size, ['REQUEST_METHOD' => 'PATCH']);
}
try_body('empty', 0, ['CONTENT_LENGTH' => '0']);
try_body('cut short', 20000, ['CONTENT_LENGTH' => '50000']);
try_body('GET with a length', 5, ['REQUEST_METHOD' => 'GET', 'CONTENT_LENGTH' => '5']);
try_body('GET in chunks', 5, ['REQUEST_METHOD' => 'GET', 'HTTP_TRANSFER_ENCODING' => 'chunked']);
try_body('GET', 5, ['REQUEST_METHOD' => 'GET', 'SERVER_PROTOCOL' => 'HTTP/1.1']);
try_body('GET over HTTP/2', 5, ['REQUEST_METHOD' => 'GET', 'SERVER_PROTOCOL' => 'HTTP/2.0']);
try_body('streamed', 5, ['CONTENT_LENGTH' => '5'], StreamingClient::class);

$descriptors = count(scandir('/proc/self/fd'));
serve(fn () => null, ['REQUEST_METHOD' => 'PUT'], new Client(str_repeat('x', 50000)));
$broken = new Client(str_repeat('x', 50000));
$broken->before = fn () => count($broken->calls) < 3 || throw new RuntimeException('The client has gone');
$has_run = false;
report_error(function () use ($broken, &$has_run) {
    serve(function () use (&$has_run) {
        $has_run = true;
    }, ['REQUEST_METHOD' => 'PUT'], $broken);
});
// Its fiber is dropped, and then collected, when part of the body is in the temporary file.
foreach ([false, true] as $is_in_cycle) {
    $client = new Client(str_repeat('x', 90000), suspends: true);
    $fiber = begin(function () use (&$has_run) {
        $has_run = true;
    }, $client, ['REQUEST_METHOD' => 'PUT']);
    $fiber->resume();
    $fiber->resume();
    $client->before = $is_in_cycle ? fn () => $fiber : null;
    $left = WeakReference::create($fiber);
    echo count(scandir('/proc/self/fd')) - $descriptors, ' open, ';
    unset($fiber, $client);
    $is_in_cycle && gc_collect_cycles();
    echo $left->get() ? 'kept' : 'freed', "\n";
}
var_dump($has_run, count(scandir('/proc/self/fd')) - $descriptors);
?>
--EXPECT--
1 bytes: whole, before
16384 bytes: whole, before
16385 bytes: whole, before
100000 bytes: whole, before
100001 bytes: whole, during
0 bytes without a length: whole, before
40000 bytes without a length: whole, before
100000 bytes without a length: whole, before
300000 bytes without a length: whole, before, during
empty: whole
cut short: whole, before
GET with a length: whole, before
GET in chunks: whole, before
GET: whole, during
GET over HTTP/2: whole, before
streamed: whole, during
RuntimeException: The client has gone
1 open, freed
1 open, freed
bool(false)
int(0)
