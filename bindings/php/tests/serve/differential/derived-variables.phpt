--TEST--
Under serve() as under php-cgi: $_SERVER and $_REQUEST, in each order
--SKIPIF--
<?php
require __DIR__ . '/compare.inc';
skip_without_cgi();
?>
--FILE--
<?php
require __DIR__ . '/compare.inc';

$show = '
    pause();
    $names = ["HTTP_A", "PHP_SELF", "PHP_AUTH_USER", "PHP_AUTH_PW", "argv", "argc"];
    var_dump(array_map(fn ($name) => $_SERVER[$name] ?? null, $names), isset($_SERVER["REQUEST_TIME_FLOAT"]), $_REQUEST);
    $_REQUEST["a"] = $_REQUEST["n"]["x"] = $_SERVER["HTTP_A"] = $_POST[] = $_FILES[] = "changed";
    var_dump($_GET, $_POST, $_COOKIE, filter_input_array(INPUT_GET), filter_input_array(INPUT_COOKIE));
';
$query = ['QUERY_STRING' => 'a=g&n[x]=g&n[]=g&5=g&s[]=g&t=g+h'];
$cases = [
    'no input' => $show,
    'one source' => [$show, 'server' => $query + ['HTTP_A' => 'a', 'HTTP_AUTHORIZATION' => 'Basic YTpi']],
    'three sources' => [$show, 'body' => 'a=p&n[y]=p&n[]=p&s=p&t[]=p', 'server' => $query + ['HTTP_COOKIE' => '5=c; n[x]=c']],
];
$deprecations = ['display_startup_errors=1', 'html_errors=0'];
compare($cases, 'register_argc_argv=1', ...$deprecations);
compare($cases, 'register_argc_argv=0', 'request_order=cpGpc');
compare($cases, 'register_argc_argv=0', 'variables_order=spG');
?>
--EXPECT--
3 of 3 agree
3 of 3 agree
3 of 3 agree
