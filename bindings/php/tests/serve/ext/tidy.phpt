--TEST--
Whether tidy cleans the output is each request's own
--EXTENSIONS--
tidy
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

$page = fn (Closure $start) => function () use ($start) {
    $start();
    Fiber::suspend();
    echo '<b>text';
};
$clients = array_map(fn () => new Client('', true), range(1, 4));
finish(...array_map(begin(...), [
    $page(fn () => ob_start('ob_tidyhandler')),
    $page(fn () => ini_set('tidy.clean_output', '1')),
    $page(fn () => [ob_start('ob_tidyhandler'), ini_set('tidy.clean_output', '0')]),
    $page(fn () => null),
], $clients));
echo json_encode(array_map(fn ($client) => str_contains($client->body, '</b>'), $clients)), "\n";

$script = 'require $argv[1]; $body = serve(fn () => print "<b>text")->body; ob_end_clean();
    echo json_encode(str_contains($body, "</b>")), "\n";';
echo php([...with_scope(), ...loading('tidy'), 'tidy.clean_output=1'], ['-r', $script, __DIR__ . '/../server.inc']);
?>
--EXPECT--
[true,true,false,false]
true
