--TEST--
post_max_size holds for a form that has no length, which is dropped whole
--EXTENSIONS--
filter
--INI--
post_max_size=50000
html_errors=0
--FILE--
<?php
require __DIR__ . '/../server.inc';

$field = fn ($name, $value) => "--B\r\nContent-Disposition: form-data; name=\"$name\"\r\n\r\n$value\r\n";
$forms = [
    UPLOAD_TYPE => fn ($size) => $field('a', 1) . substr(upload('file'), 0, -7) . $field('b', str_repeat('x', $size)) . "--B--\r\n",
    'application/x-www-form-urlencoded' => fn ($size) => 'a=1&b=' . str_repeat('x', $size),
];
foreach ($forms as $type => $form) {
    $fits = 50000 - strlen($form(0));
    foreach ([$fits, $fits + 1, 3 << 20] as $size) {
        $body = serve(
            fn () => print json_encode([count($_POST), count($_REQUEST), count($_FILES), filter_input(INPUT_POST, 'a')]),
            ['REQUEST_METHOD' => 'POST', 'CONTENT_TYPE' => $type],
            new Client($form($size)),
        )->body;
        echo preg_replace('/\s+/', ' ', trim($body)), "\n";
    }
}
?>
--EXPECTF--
[2,2,1,"1"]
Warning: PHP Request Startup: POST data exceeds the limit of 50000 bytes in Unknown on line 0 [0,0,0,null]
Warning: PHP Request Startup: POST data exceeds the limit of 50000 bytes in Unknown on line 0 [0,0,0,null]
[2,2,0,"1"]
Warning: %s exceeds 50000 bytes in Unknown on line 0 [0,0,0,null]
Warning: %s exceeds 50000 bytes in Unknown on line 0 [0,0,0,null]
