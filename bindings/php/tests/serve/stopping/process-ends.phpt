--TEST--
A fatal error of the server's, or one that nothing can catch, ends the process with every session written
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$folder = temporary_folder();
$prelude = 'require "' . __DIR__ . '/../server.inc";
    register_shutdown_function(fn () => print "server: " . json_encode([$_GET, Scope::getCurrent() === Scope::getRootScope()]) . "\n");
    $opens = fn ($then) => function () use ($then) { session_start(); $_SESSION["n"] = $GLOBALS["n"]; $then(); };
    $waiting = begin($opens(Fiber::suspend(...)), server: ["HTTP_COOKIE" => "PHPSESSID=waiting"]);
    $client = new Client();
    $client->before = fn ($method, $status) => $method === "start" ? print "answered $status\n" : null;
    $server = ["HTTP_COOKIE" => "PHPSESSID=failing", "QUERY_STRING" => "secret=1"];
    $fail = fn () => eval("function serve() {}");';
$cases = [
    '$client->before = $fail;
     begin($opens(flush(...)), $client, $server);',
    '$fiber = begin($opens(function () use (&$steps, $fail) { $steps = (fn () => yield $fail())(); Fiber::suspend(); }), $client, $server);
     (fn () => yield from $steps)()->current();',
];
foreach ($cases as $n => $case) {
    $settings = [...loading('session'), ...with_scope(), "session.save_path=$folder", 'display_errors=0'];
    echo php($settings, ['-r', "\$n = $n; $prelude $case"], UNCHECKED_MEMORY);
    echo file_get_contents("$folder/sess_waiting"), file_get_contents("$folder/sess_failing"), "\n";
}
?>
--EXPECTF--
server: [[],true]
exit status 255
n|i:0;n|i:0;
PHP Fatal error:  Cannot redeclare %s
server: [[],true]
answered 500
exit status 255
n|i:1;n|i:1;
