--TEST--
get_resources() follows the variables that included code has changed
--FILE--
<?php
require __DIR__ . '/../server.inc';

serve(function () {
    $kept = fopen('php://memory', 'r');
    $given_up = [$GLOBALS['elsewhere'] = fopen('php://memory', 'r')];
    $freed = new ArrayObject();
    $GLOBALS['list'] = $given_up;
    $id = (int) $kept;
    eval('$given_up = $freed = null; echo json_encode(array_keys(get_resources("stream")) === [$id]);');
})->show();
?>
--EXPECT--
response: 200 [] true
