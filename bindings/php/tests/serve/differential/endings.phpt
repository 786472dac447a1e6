--TEST--
Under serve() as under php-cgi: errors, handlers, settings and endings
--SKIPIF--
<?php
require __DIR__ . '/compare.inc';
skip_without_cgi();
?>
--FILE--
<?php
require __DIR__ . '/compare.inc';

$last = 'register_shutdown_function(function () { pause(); echo "shutdown"; var_dump(error_get_last()["type"] ?? 0); });';
// Under serve() the trace goes on into the server.
$throw = 'throw new class extends Exception { public function __toString(): string { return "thrown"; } };';
$cases = [
    'warning' => 'echo $undefined; pause(); var_dump(error_get_last()); error_clear_last(); pause(); var_dump(error_get_last());',
    'no error' => 'pause(); var_dump(error_get_last(), error_reporting(), ini_get("precision"), 1 / 3, ini_get("html_errors"));',
    'silenced' => 'echo @(function () { pause(); return $undefined; })(); pause(); echo $undefined;',
    'level' => 'error_reporting(E_ERROR); pause(); echo $undefined, error_reporting(), ini_get("error_reporting");',
    'error handlers' => '
        set_error_handler(fn ($type, $text) => print "first"); pause(); set_error_handler(fn () => print "second");
        pause(); echo $undefined; restore_error_handler(); pause(); echo $undefined;',
    'settings' => '
        ini_set("precision", "3"); set_include_path("/own"); ignore_user_abort(true); pause();
        var_dump(1 / 3, get_include_path(), ignore_user_abort()); ini_restore("precision"); pause(); echo 1 / 3;',
    'narrowed paths' => 'ini_set("open_basedir", __DIR__); pause(); var_dump(@file_exists("/"), ini_set("open_basedir", "/"));',
    'all paths' => 'pause(); var_dump(file_exists("/"));',
    'timezone' => 'date_default_timezone_set("Asia/Tokyo"); pause(); echo date("e");',
    'timezone setting' => 'ini_set("date.timezone", "Europe/Oslo"); pause(); echo date("e");',
    'no timezone' => 'pause(); echo date("e");',
    'exit' => $last . 'ob_start(); try { pause(); exit("bye"); } finally { echo "never"; }',
    'exit in a child fiber' => $last . '$child = new Fiber(fn () => exit("bye")); pause(); $child->start(); echo "never";',
    'exit in a generator' => $last . 'foreach ((function () { yield 1; exit(0); })() as $n) { echo $n; pause(); } echo "never";',
    'exit in a callback' => $last . 'array_map(function () { pause(); exit; }, [1]); echo "never";',
    'exit in a shutdown function' => 'register_shutdown_function(fn () => exit("first"));' . $last,
    'shutdown functions' => 'register_shutdown_function(function ($a) { echo $a; ' . $last . ' }, "first");' . $last,
    'uncaught' => $last . 'header("A: 1"); pause();' . $throw,
    'uncaught after output' => 'echo "a"; @ob_flush(); pause();' . $throw,
    'uncaught, not displayed' => 'ini_set("display_errors", "0"); pause();' . $throw,
    'exception handler' => $last . 'set_exception_handler(function ($e) { pause(); echo "handled"; }); pause();' . $throw,
    'throwing exception handler' => $last . 'set_exception_handler(function () {' . $throw . '});' . $throw,
    'throwing shutdown function' => 'register_shutdown_function(function () {' . $throw . '});' . $last,
    'parse error' => 'pause(); try { eval("1 +"); } catch (ParseError $error) { echo $error->getMessage(); }',
];
compare($cases);
compare($cases, 'output_buffering=1', 'html_errors=0');
?>
--EXPECT--
24 of 24 agree
24 of 24 agree
