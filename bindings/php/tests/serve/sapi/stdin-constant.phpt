--TEST--
In a request defined('STDIN') is false, as frameworks expect of a web server
--FILE--
<?php
namespace App;

require __DIR__ . '/../server.inc';

function is_command_line(): string
{
    return json_encode([defined('STDIN'), \DEFINED("STDIN"), eval('return defined("STDIN");'), defined('STDOUT')]);
}
echo is_command_line(), "\n";
serve(fn () => print is_command_line())->show();
serve(function () {
    defined('STDIN') || define('STDIN', fopen('php://stdin', 'r'));
    echo get_resource_type(STDIN);
})->show('defining it');
echo is_command_line(), "\n";
?>
--EXPECT--
[true,true,true,true]
response: 200 [] [false,false,false,true]
defining it: 200 [] stream
[true,true,true,true]
