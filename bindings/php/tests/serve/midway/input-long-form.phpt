--TEST--
request_parse_body() is refused before it has taken any of a long body, where its request must not be suspended
--SKIPIF--
<?php function_exists('request_parse_body') || exit('skip needs PHP 8.4'); ?>
--INI--
post_max_size=20000
--FILE--
<?php
require __DIR__ . '/midway.inc';

$client = new Client('first=1&filler=' . str_repeat('x', 50_000) . '&last=2', suspends: true);
finish(begin(function () {
    $parse = fn () => request_parse_body(['post_max_size' => '1M'])[0];
    report_error(fn () => array_udiff([1], [2], $parse));
    echo json_encode(array_map(strlen(...), $parse()));
}, $client, ['REQUEST_METHOD' => 'PUT', 'CONTENT_TYPE' => 'application/x-www-form-urlencoded']));
echo $client->body;
?>
--EXPECT--
Error: Cannot suspend here to wait for a request body that was not read ahead, such as one longer than post_max_size
{"first":1,"filler":50000,"last":1}
