--TEST--
Parsing a body again loses neither uploads nor memory
--SKIPIF--
<?php function_exists('request_parse_body') || exit('skip needs PHP 8.4'); ?>
--FILE--
<?php
require __DIR__ . '/../server.inc';

$body = upload('content');
foreach (['POST', 'PUT'] as $method) {
    serve(function () use (&$path) {
        $path = ($_FILES ?: request_parse_body()[1])['file']['tmp_name'];
        echo json_encode([request_parse_body(), is_uploaded_file($path)]);
    }, post($body, UPLOAD_TYPE, $method), new Client($body))->show($method);
    var_dump(file_exists($path));
}

for ($round = 0; $round < 2; $round++) {
    $before = memory_get_usage();
    for ($i = 0; $i < 1000; $i++) {
        serve(fn () => report_error(request_parse_body(...)), post('{}', 'application/json'), new Client('{}'));
    }
}
var_dump(memory_get_usage() - $before < 8000);
?>
--EXPECT--
POST: 200 [] [[[],[]],true]
bool(false)
PUT: 200 [] [[[],[]],true]
bool(false)
bool(true)
