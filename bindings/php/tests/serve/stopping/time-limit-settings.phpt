--TEST--
A request's time limit is php.ini's, though the CLI overrides it
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$code = 'require "' . __DIR__ . '/../server.inc";
    $show = fn () => print ini_get("max_execution_time") . " ";
    echo serve(fn () => [$show(), ini_set("max_execution_time", "3"), $show()])->body, serve($show)->body;
    $show();';
file_put_contents($ini = temporary_folder() . '/php.ini', "max_execution_time = 7\n");
echo php(with_scope(), ['-r', $code]), "\n", php(with_scope(), ['-c', $ini, '-r', $code]), "\n";
?>
--EXPECT--
30 3 30 0 
7 3 7 0
