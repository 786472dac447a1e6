--TEST--
A response has its own headers, however like those of the one before they are
--FILE--
<?php

require __DIR__ . '/../server.inc';

$responses = [
    ['A: 1', 'B: 2'], ['A: 1', 'B: 2'], ['A: 1', 'B: 3'], ['A: 1'], ['A: 1', 'B: 3'], [], [],
    ['Status: 201', 'A: 1'], ['A: 1'], ['Content-Type: a/b'], ['Content-Type: a/b', 'HTTP/1.1 304 Not Modified'],
];
foreach ($responses as $lines) {
    $client = serve(fn () => [array_map(header(...), $lines), print('.')]);
    $client->show();
    $client->headers[0] = 'Changed: by the server';
}
?>
--EXPECT--
response: 200 [A: 1 | B: 2] .
response: 200 [A: 1 | B: 2] .
response: 200 [A: 1 | B: 3] .
response: 200 [A: 1] .
response: 200 [A: 1 | B: 3] .
response: 200 [] .
response: 200 [] .
response: 201 [A: 1] .
response: 200 [A: 1] .
response: 200 [Content-Type: a/b] .
response: 304 [] .
