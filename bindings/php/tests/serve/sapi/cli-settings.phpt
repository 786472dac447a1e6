--TEST--
Where the CLI overrides php.ini, a request does not
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$script = 'require "' . __DIR__ . '/../server.inc";
    $show = fn () => print json_encode([ini_get("html_errors"), ini_get("implicit_flush"), ob_get_level(), isset($_SERVER["argv"])]);
    serve($show)->show();
    $show();';
file_put_contents($file = temporary_folder() . '/php.ini', "output_buffering=4096\r\nregister_argc_argv = Off\r\nhtml_errors=On");
echo php(with_scope(), ['-c', $file, '-r', $script]), "\n";
?>
--EXPECT--
response: 200 [] ["1","0",1,false]
["0","1",0,true]
