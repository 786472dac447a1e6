--TEST--
A pipe stays open while fpassthru() is suspended on it, whatever happens to its process
--FILE--
<?php
require __DIR__ . '/../server.inc';

foreach (['pclose', 'proc_close', 'dropping'] as $how) {
    $request = begin(function () use ($how) {
        $command = 'head -c 100000 /dev/zero';
        $GLOBALS['child'] = $how === 'pclose' ? popen($command, 'r') : proc_open($command, [1 => ['pipe', 'w']], $pipes);
        fpassthru($pipes[1] ?? $GLOBALS['child']);
    }, $client = new Client(suspends: true));
    try {
        $how === 'dropping' ? $child = null : $how($child);
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
    finish($request);
    echo "$how: ", strlen($client->body), ' ', $child ? $how($child) : count(get_resources('process')), "\n";
}
?>
--EXPECT--
Cannot close a pipe while a suspended call uses it
pclose: 100000 0
Cannot close a pipe while a suspended call uses it
proc_close: 100000 0
dropping: 100000 0
