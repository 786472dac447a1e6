--TEST--
A request that fills the heap to just under the limit does not make the server's next allocation fatal
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$script = 'require "' . __DIR__ . '/../server.inc"; Scope\is_retiring();
    $other = begin(function () { Fiber::suspend(); echo "served"; }, $neighbour = new Client());
    $greedy = begin(function () {
        for ($held = []; true; Fiber::suspend()) {
            $held[] = str_repeat("x", 500_000);
        }
    }, $client = new Client());
    while (!$greedy->isTerminated()) {
        $peak = memory_get_usage(true);
        $length = strlen(str_repeat("x", $argc * 8 << 20));
        $greedy->resume();
    }
    finish($other);
    echo $client->status, " ", $neighbour->body, " at ", $peak >> 20, " MB";';
echo php([...with_scope(), 'display_errors=0', 'log_errors=1', 'memory_limit=32M'], ['-r', $script], UNCHECKED_MEMORY);
?>
--EXPECTF--
PHP Fatal error:  Allowed memory size of 33554432 bytes exhausted%A
500 served at 32 MB
