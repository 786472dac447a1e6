--TEST--
Output that waits for a header callback stays intact, whatever happens to its buffer
--FILE--
<?php
require __DIR__ . '/../server.inc';

$client = new Client();
$fiber = begin(function () use (&$sibling) {
    $sibling = new Fiber(ob_end_clean(...));
    header_register_callback(function () {
        header('Late: 1');
        Fiber::suspend();
    });
    ob_start(chunk_size: 4);
    echo 'its own output';
}, $client);
$sibling->start();
serve(function () {
    ob_start(chunk_size: 100);
    echo "another's secret";
});
finish($fiber);
$client->show('suspends');

serve(function () {
    header_register_callback(fn () => print 'two');
    ob_start(chunk_size: 4);
    echo 'one, ';
})->show('prints');

serve(function () {
    $name = 'again';
    header_register_callback(fn () => header_register_callback(fn () => $name));
    flush();
    header_register_callback(fn () => $name);
    echo 'too late';
})->show('registers');

together(flushes: function () {
    header_register_callback(function () use (&$error) {
        try {
            Fiber::suspend();
        } catch (FiberError $error) {
        }
    });
    ob_start();
    echo 'ob_flush() cannot be suspended: ';
    ob_flush();
    echo $error::class;
});
?>
--EXPECT--
suspends: 200 [Late: 1] its own output
prints: 200 [] one, two
registers: 200 [] too late
flushes: 200 [] ob_flush() cannot be suspended: FiberError
