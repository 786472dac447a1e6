--TEST--
Under serve() as under php-cgi: input
--SKIPIF--
<?php
require __DIR__ . '/compare.inc';
skip_without_cgi();
?>
--FILE--
<?php
require __DIR__ . '/compare.inc';

$dump = 'pause(); var_dump($_GET, $_POST, $_COOKIE, $_REQUEST, $_FILES, file_get_contents("php://input"));';
$form = ['CONTENT_TYPE' => 'multipart/form-data; boundary=B'];
$part = fn ($head, $content) => "--B\r\nContent-Disposition: form-data; $head\r\n\r\n$content\r\n";
$upload = $part('name="a[]"', 'one') . $part('name="f"; filename="x.txt"', str_repeat('file', 200)) . "--B--\r\n";
$auth = 'pause(); var_dump(array_filter($_SERVER, fn ($name) => str_contains($name, "AUTH_"), ARRAY_FILTER_USE_KEY));';
compare([
    'query' => [$dump, 'server' => ['QUERY_STRING' => 'a=1&b[]=2&b[x]=%C3%A9&c.d=+&a=2&=5&e']],
    'cookies' => [$dump, 'server' => ['HTTP_COOKIE' => 'a=1;  b=%20x ;a=2; c[d]=3;;']],
    'form' => [$dump, 'body' => 'a=1&b[c]=2', 'server' => ['QUERY_STRING' => 'a=0&z=9']],
    'form type in capitals' => [$dump, 'body' => 'a=1', 'server' => [
        'CONTENT_TYPE' => 'Application/X-WWW-Form-Urlencoded; charset=UTF-8',
    ]],
    'json' => [$dump . $dump, 'body' => '{"a":1}', 'server' => ['CONTENT_TYPE' => 'application/json']],
    'put' => [$dump, 'body' => 'a=1', 'server' => ['REQUEST_METHOD' => 'PUT']],
    'truncated form' => [$dump, 'body' => 'a=1&b', 'server' => ['CONTENT_LENGTH' => '50']],
    'longer than its length' => [$dump, 'body' => 'a=1&b=2', 'server' => ['CONTENT_LENGTH' => '3']],
    'oversized' => [$dump, 'body' => 'a=' . str_repeat('x', 5000)],
    'too many variables' => [$dump, 'body' => http_build_query(range(0, 30), 'n')],
    'nested too deeply' => [$dump, 'server' => ['QUERY_STRING' => 'a' . str_repeat('[x]', 70) . '=1&b=2']],
    'upload' => [$dump . '
        $path = $_FILES["f"]["tmp_name"];
        var_dump(is_uploaded_file($path), is_uploaded_file(__FILE__), md5_file($path) === md5(str_repeat("file", 200)));
        pause();
        var_dump(move_uploaded_file($path, "$path.moved"), is_uploaded_file($path), unlink("$path.moved"));
        ', 'body' => $upload, 'server' => $form],
    'upload with progress' => [
        $dump,
        'body' => $part('name="PHP_SESSION_UPLOAD_PROGRESS"', 'key') . $upload,
        'server' => $form + ['QUERY_STRING' => 'a[]=1', 'HTTP_COOKIE' => 'c[]=1; PHPSESSID=abc'],
    ],
    'upload with bare line feeds' => [$dump, 'body' => str_replace("\r", '', $upload), 'server' => $form],
    'truncated upload' => [$dump, 'body' => substr($upload, 0, 400), 'server' => $form],
    'oversized file' => [$dump, 'body' => $part('name="f"; filename="x"', str_repeat('x', 2000)) . '--B--', 'server' => $form],
    'no boundary' => [$dump, 'body' => $upload, 'server' => ['CONTENT_TYPE' => 'multipart/form-data']],
    'garbled part' => [$dump, 'body' => $part('', 'x') . '--B--', 'server' => $form],
    'basic' => [$auth, 'server' => ['HTTP_AUTHORIZATION' => 'basic ' . base64_encode('ada:p:w')]],
    'digest' => [$auth, 'server' => ['HTTP_AUTHORIZATION' => 'Digest username="ada"']],
    'no credentials' => $auth,
    'headers' => ['pause(); $all = getallheaders(); ksort($all); var_dump($all, getenv("HTTP_X_ID"));', 'body' => 'a', 'server' => [
        'HTTP_X_ID' => '7',
        'HTTP_ACCEPT_LANGUAGE' => 'en',
    ]],
    'filter' => ['
        $_GET["n"] = 0;
        pause();
        var_dump(filter_input(INPUT_GET, "n", FILTER_VALIDATE_INT), filter_input_array(INPUT_POST));
        var_dump(filter_has_var(INPUT_COOKIE, "c"));
        ', 'body' => 'p=1', 'server' => ['QUERY_STRING' => 'n=42', 'HTTP_COOKIE' => 'c=1']],
    'no filter input' => 'pause(); var_dump(filter_input_array(INPUT_GET), filter_has_var(INPUT_POST, "p"));',
    'seeking' => ['
        $input = fopen("php://input", "r");
        echo fread($input, 3);
        pause();
        var_dump(rewind($input), stream_get_contents($input), feof($input));
        ', 'body' => 'abcdefgh', 'server' => ['REQUEST_METHOD' => 'PATCH']],
    'request_parse_body' => ['
        pause();
        function_exists("request_parse_body") && var_dump(request_parse_body(["max_file_uploads" => 1]));
        ', 'body' => $upload, 'server' => $form + ['REQUEST_METHOD' => 'PUT']],
    'self' => ['var_dump($_SERVER["PHP_SELF"], is_int($_SERVER["REQUEST_TIME"]), getmyinode() === fileinode(__FILE__));'],
], 'post_max_size=4K', 'upload_max_filesize=1K', 'max_input_vars=20', 'display_startup_errors=1');
?>
--EXPECT--
27 of 27 agree
