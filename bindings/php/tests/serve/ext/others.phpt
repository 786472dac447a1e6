--TEST--
Another extension gets each request's start and end, and exit in its coroutines ends only the request
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/request_hooks.so
extension=${SCOPE_TEST_EXTENSIONS}/scope_example.so
--FILE--
<?php
use ScopeExample\{Coroutine, Task};

use function ScopeExample\request_tag;

require __DIR__ . '/../server.inc';

request_tag('server');
$tagged = fn ($tag) => function () use ($tag) {
    echo json_encode(request_tag());
    request_tag($tag);
    Fiber::suspend();
    echo ' ', (new Scope())->run(request_tag(...)), ' ', request_number();
};
together(first: $tagged('one'), second: $tagged('two'));
var_dump(request_tag(), request_number(), register_hooks_late());

$exit = function () {
    echo 'before';
    exit(3);
};
foreach ([fn () => (new Task($exit))->run(...), fn () => (new Coroutine($exit))->resume(...)] as $make) {
    serve(function () use ($make) {
        $make()();
        echo ' after';
    })->show('inside');
    $fiber = begin(function () use ($make, &$run) {
        $run = $make();
        Fiber::suspend();
        echo ' after';
    }, $client = new Client());
    $run();
    finish($fiber);
    $client->show('from the server');
    $run = null;
}
echo "the server goes on\n";
?>
--EXPECT--
begin 1
begin 2
end 1
destroy 1
end 2
destroy 2
first: 200 [] null one 1
second: 200 [] null two 2
string(6) "server"
NULL
string(63) "the registry is sealed: register slots before the first runtime"
begin 3
end 3
destroy 3
inside: 200 [] before
begin 4
end 4
from the server: 200 [] before
destroy 4
begin 5
end 5
destroy 5
inside: 200 [] before
begin 6
end 6
destroy 6
from the server: 200 [] before
the server goes on
