--TEST--
A request's fiber survives the recursion that the main stack does
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$code = 'require "' . __DIR__ . '/../server.inc";
    function down($depth) { return $depth ? array_map("down", [$depth - 1])[0] + 1 : 0; }
    $handler = fn () => print down($argv[1]);
    $argv[2] === "fiber" ? together($handler) : serve($handler)->show(0);';
$survives = fn ($depth, $where) => php(with_scope(), ['-r', $code, $depth, $where]) === "0: 200 [] $depth\n";
for ($depth = 50; $survives($depth * 2, 'main'); $depth *= 2) {
}
var_dump($survives($depth, 'fiber'));
?>
--EXPECT--
bool(true)
