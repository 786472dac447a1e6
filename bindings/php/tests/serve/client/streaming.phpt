--TEST--
flush() streams, and a client that leaves stops its request unless that is ignored
--FILE--
<?php
require __DIR__ . '/../server.inc';

foreach ([false, true] as $ignores) {
    $client = new Client(suspends: true);
    $client->before = fn ($method, $bytes) => $bytes !== '3';
    $fiber = begin(function () use ($ignores, &$reached, &$aborted) {
        ignore_user_abort($ignores);
        register_shutdown_function(function () use (&$aborted) {
            $aborted = connection_aborted();
        });
        for ($reached = 1; $reached < 5; $reached++) {
            echo $reached;
            flush();
        }
    }, $client);
    while (!$fiber->isTerminated()) {
        $fiber->resume();
        echo "[$client->body]";
    }
    echo " reached $reached, aborted $aborted\n";
}
?>
--EXPECT--
[][1][12][12] reached 3, aborted 1
[][1][12][12] reached 5, aborted 1
