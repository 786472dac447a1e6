--TEST--
A request that passes the memory limit just before it suspends, or calls its Exchange, is the one to fail
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$prelude = 'require "' . __DIR__ . '/../server.inc"; Scope\is_retiring();
    $other = begin(function () { Fiber::suspend(); echo strlen(str_repeat("x", 4 << 20)); }, $neighbour = new Client());';
foreach (['Fiber::suspend($half . $half)', 'print $half . $half'] as $step) {
    $case = '$greedy = begin(function () { $half = str_repeat("x", 12 << 20); ' . $step . '; for (;;); }, $client = new Client());
        finish($other, $greedy);
        echo $neighbour->body, " ", json_encode(Scope\is_retiring());';
    echo php([...with_scope(), 'display_errors=0', 'log_errors=1', 'memory_limit=32M'], ['-r', "$prelude $case"], UNCHECKED_MEMORY), "\n";
}
?>
--EXPECTF--
PHP Fatal error:  Allowed memory size of 33554432 bytes exhausted%s
4194304 true
PHP Fatal error:  Allowed memory size of 33554432 bytes exhausted%s
4194304 true
