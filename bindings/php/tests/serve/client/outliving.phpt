--TEST--
What outlives a request reaches neither a client nor the server's output
--FILE--
<?php
require __DIR__ . '/../server.inc';

$first = serve(function () use (&$late, &$input) {
    ini_set('precision', '3');
    $input = fopen('php://input', 'r');
    $late = new Fiber(function () {
        echo 'late', $undefined;
        header('Late: 1');
        ob_start();
        echo str_repeat('late', 10000);
        register_shutdown_function(fn () => print 'late');
        Fiber::suspend([$_GET, ini_get('precision'), connection_aborted()]);
        exit('late');
    });
    echo 'first';
}, ['QUERY_STRING' => 'a=1'] + post('one', method: 'PUT'), new StreamingClient('one'));
$second = serve(function () use ($late, $input) {
    echo json_encode([$late->start(), fread($input, 10), ob_get_level()]);
    $late->resume();
    echo ' ', file_get_contents('php://input');
}, post('two', method: 'PUT'), new Client('two'));
$first->show();
$second->show();
?>
--EXPECT--
response: 200 [] first
response: 200 [] [[{"a":"1"},"3",1],"",0] two
