--TEST--
However a request ends, its session is written and its upload removed
--EXTENSIONS--
session
--INI--
html_errors=0
display_errors=0
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

session_save_path($folder = temporary_folder());
$stream = function () {
    echo 'a';
    flush();
    $_SESSION['went on'] = true;
};
$fails = fn ($when) => fn ($method) => $method === $when ? throw new Exception("$when failed") : null;
$endings = [
    'return' => [fn () => null],
    'throw' => [fn () => throw new Exception()],
    'exit' => [fn () => exit],
    'gone' => [$stream, fn ($method) => $method !== 'write'],
    'start' => [$stream, $fails('start')],
    'write' => [$stream, $fails('write')],
    'dropped' => [Fiber::suspend(...)],
];
foreach ($endings as $name => $ending) {
    $client = new Client($body = upload('content'));
    $client->before = $ending[1] ?? null;
    $handler = function () use ($ending, $name, &$path, &$scope) {
        [$path, $scope] = [$_FILES['file']['tmp_name'], WeakReference::create(Scope::getCurrent())];
        session_start();
        $_SESSION['by'] = $name;
        register_shutdown_function(fn () => $_SESSION['aborted'] = connection_aborted());
        $ending[0]();
    };
    report_error(fn () => begin($handler, $client, ['HTTP_COOKIE' => "PHPSESSID=$name"] + post($body, UPLOAD_TYPE)));
    $file = fopen("$folder/sess_$name", 'r');
    echo json_encode([$client->status, file_exists($path), $scope->get(), flock($file, LOCK_EX | LOCK_NB)]), ' ', fgets($file), "\n";
}

$client = new Client($body = upload(str_repeat('x', 40000)));
$client->before = fn () => count($client->calls) > 1 ? throw new Exception('read failed') : null;
report_error(fn () => serve(fn () => Scope::getRootScope()->run(fn () => print "ran\n"), post($body, UPLOAD_TYPE), $client));
?>
--EXPECT--
no error
[200,false,null,true] by|s:6:"return";aborted|i:0;
no error
[500,false,null,true] by|s:5:"throw";aborted|i:0;
no error
[200,false,null,true] by|s:4:"exit";aborted|i:0;
no error
[200,false,null,true] by|s:4:"gone";aborted|i:1;
Exception: start failed
[null,false,null,true] by|s:5:"start";aborted|i:1;
Exception: write failed
[200,false,null,true] by|s:5:"write";aborted|i:1;
no error
[null,false,null,true] by|s:7:"dropped";aborted|i:1;
Exception: read failed
