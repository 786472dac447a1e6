--TEST--
Under serve() as under php-cgi: output and headers
--SKIPIF--
<?php
require __DIR__ . '/compare.inc';
skip_without_cgi();
?>
--FILE--
<?php
require __DIR__ . '/compare.inc';

$gzip = ['HTTP_ACCEPT_ENCODING' => 'gzip'];
$cases = [
    'nothing' => '',
    'echo' => 'echo "a"; pause(); print "b"; printf("%d", 3); file_put_contents("php://output", "c");',
    'long' => 'for ($i = 0; $i < 3000; $i++) { echo "line $i\n"; } echo str_repeat("long\n", 40000);',
    'status' => 'http_response_code(404); pause(); var_dump(http_response_code());',
    'status line' => 'header("HTTP/1.1 418 Short and stout"); pause();',
    'redirect' => 'header("Location: /next"); pause(); exit; echo "never";',
    'not modified' => 'http_response_code(304); pause();',
    'head' => ['header("A: 1"); echo "body";', 'server' => ['REQUEST_METHOD' => 'HEAD']],
    'headers' => '
        header("A: 1"); pause(); header("a: 2"); header("B: 1"); header("B: 2", false); header("C: 1");
        pause(); header_remove("c"); header("Content-Type: text/plain"); var_dump(headers_list(), headers_sent());',
    'injected header' => 'header("A: 1\r\nB: 2"); header("C: \0");',
    'late header' => 'echo "a"; @ob_flush(); pause(); header("A: 1"); var_dump(headers_sent($file, $line), $line);',
    'header callback' => 'header_register_callback(fn () => header("Late: 1")); pause(); echo "a";',
    'cookies' => 'setcookie("a", "b c", ["path" => "/", "httponly" => true]); pause(); setrawcookie("d", "e"); setcookie("f");',
    'buffers' => '
        ob_start(); echo "a"; pause(); ob_start(fn ($text) => strtoupper($text), 4); echo "bcdef"; pause();
        echo ob_get_level(); ob_start(); echo "dropped"; pause(); ob_end_clean(); ob_flush(); print_r(ob_get_status(true));',
    'captured' => 'ob_start(); echo "a"; pause(); echo strrev(print_r([ob_get_clean()], true));',
    'suspended handler' => 'ob_start(function ($text) { pause(); return "[$text]"; }); echo "a"; ob_flush(); echo "b";',
    'rewriter' => 'output_add_rewrite_var("token", "abc"); pause(); echo "<form action=\"\"><a hr"; pause(); echo "ef=\"x\">";',
    'no rewriter' => 'pause(); echo "<form action=\"\">";',
    'gzip' => ['ob_start("ob_gzhandler"); echo "a"; pause(); ob_flush(); echo "b";', 'server' => $gzip],
    'gzip refused' => 'pause(); ob_start("ob_gzhandler"); echo "a"; pause(); echo "b";',
    'compression' => ['ini_set("zlib.output_compression", "1"); pause(); echo "a"; pause(); echo "b";', 'server' => $gzip],
    'readfile' => 'pause(); readfile(__FILE__);',
    'connection' => 'echo "a"; flush(); var_dump(connection_aborted(), connection_status());',
    'child fiber' => '$child = new Fiber(function () { header("A: 1"); echo "child"; }); pause(); $child->start();',
    'session' => 'session_start(); $_SESSION["a"] = 1; pause(); var_dump(session_id(), $_SESSION);',
    'session settings' => '
        session_name("own"); session_set_cookie_params(["lifetime" => 60, "secure" => true]);
        session_cache_limiter("private"); pause(); session_start(); pause(); session_regenerate_id(true);',
    'session from a cookie' => ['session_start(); pause(); echo session_id();', 'server' => ['HTTP_COOKIE' => 'PHPSESSID=abc']],
];
compare($cases);
compare($cases, 'output_buffering=4096', 'expose_php=0', 'default_charset=ISO-8859-1', 'html_errors=0');
compare($cases, 'zlib.output_compression=1');
?>
--EXPECT--
27 of 27 agree
27 of 27 agree
27 of 27 agree
