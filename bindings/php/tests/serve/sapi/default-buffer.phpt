--TEST--
Each request's buffer of output_buffering is as new, whatever the one before did with its own
--INI--
output_buffering=4096
--FILE--
<?php
require __DIR__ . '/../server.inc';

$describe = fn () => print json_encode([ob_get_contents(), ob_get_status(true)]);
$fresh = serve($describe)->body;
$earlier = [
    'prints' => fn () => print 'secret',
    'flushes' => fn () => [print 'secret', ob_flush(), print 'more'],
    'cleans' => fn () => [print 'secret', ob_clean()],
    'outgrows it' => fn () => print str_repeat('secret', 5000),
    'replaces it' => fn () => [ob_end_clean(), ob_start(null, 4096, 0), print 'secret'],
    'replaces it by one without a limit' => fn () => [ob_end_clean(), ob_start(), print 'secret'],
    'replaces it by a handler' => fn () => [ob_end_clean(), ob_start(fn ($text) => strrev($text), 4096), print 'terces'],
    'opens one in its header callback' => fn () => [header_register_callback(fn () => ob_start()), print 'secret'],
];
foreach ($earlier as $name => $handler) {
    $length = strlen(serve($handler)->body);
    echo "After one that $name ($length bytes): ", serve($describe)->body === $fresh ? 'new' : 'USED', "\n";
}

// Two at once.
$clients = [new Client(suspends: true), new Client(suspends: true)];
finish(begin(fn () => print 'one', $clients[0]), begin(fn () => print 'two', $clients[1]));
var_dump($clients[0]->body, $clients[1]->body, serve($describe)->body === $fresh);
echo json_decode($fresh)[1][0]->chunk_size, "\n";
?>
--EXPECT--
After one that prints (6 bytes): new
After one that flushes (10 bytes): new
After one that cleans (0 bytes): new
After one that outgrows it (30000 bytes): new
After one that replaces it (6 bytes): new
After one that replaces it by one without a limit (6 bytes): new
After one that replaces it by a handler (6 bytes): new
After one that opens one in its header callback (6 bytes): new
string(3) "one"
string(3) "two"
bool(true)
4096
