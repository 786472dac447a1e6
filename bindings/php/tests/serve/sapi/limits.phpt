--TEST--
A request cannot change the process's memory limit
--INI--
memory_limit=64M
--FILE--
<?php
require __DIR__ . '/../server.inc';

serve(function () {
    echo json_encode([ini_set('memory_limit', '3M')]);
    echo json_encode([ini_get('memory_limit'), strlen(str_repeat(PHP_EOL, 8 << 20))]);
})->show();
?>
--EXPECT--
response: 200 [] ["64M"]["64M",8388608]
