--TEST--
A request cannot change the process's limits
--INI--
memory_limit=64M
--FILE--
<?php
require __DIR__ . '/../server.inc';

serve(function () {
    echo json_encode([set_time_limit(1), ini_set('memory_limit', '3M'), ini_set('max_execution_time', '1')]);
    echo json_encode([ini_get('memory_limit'), ini_get('max_execution_time'), strlen(str_repeat(PHP_EOL, 8 << 20))]);
})->show();
?>
--EXPECT--
response: 200 [] [true,"64M","0"]["64M","0",8388608]
