--TEST--
with_headers() makes CGI variables of headers, and drops those that could pass for others
--FILE--
<?php
$given = ['A' => 'b'];
echo json_encode(Scope\with_headers($given, [
    'x-One' => 'a', 'Twice' => ['', 'b'], 'cookie' => ['a=1', 'b=2'], 'Content-type' => ['t'], 'content-length' => '0', 7 => 'x',
    'X_User' => 'no', 'X.User' => 'no', 'pRoxy' => 'no', '' => 'no', "\xe4" => 'no', "a\0" => 'no', 'Proxy-A' => [],
]), JSON_PRETTY_PRINT), json_encode($given), "\n";
var_dump(Scope\with_headers([], ['a' => '1', 'A' => '2', 'b' => '3']));
foreach ([1, ['a', null]] as $value) {
    try {
        Scope\with_headers([], ['a' => $value]);
    } catch (TypeError $error) {
        echo $error->getMessage(), "\n";
    }
}

// More names than are remembered, and some too long to be.
$names = array_map(fn ($number) => "x-$number" . str_repeat('a', $number % 90), range(1, 400));
$expected = array_fill_keys(array_map(fn ($name) => 'HTTP_' . strtoupper(strtr($name, '-', '_')), $names), 'v');
foreach ([1, 2] as $round) {
    var_dump(Scope\with_headers([], array_fill_keys($names, 'v')) === $expected);
}
?>
--EXPECT--
{
    "A": "b",
    "HTTP_X_ONE": "a",
    "HTTP_TWICE": ", b",
    "HTTP_COOKIE": "a=1; b=2",
    "HTTP_CONTENT_TYPE": "t",
    "CONTENT_TYPE": "t",
    "HTTP_CONTENT_LENGTH": "0",
    "CONTENT_LENGTH": "0",
    "HTTP_7": "x",
    "HTTP_PROXY_A": ""
}{"A":"b"}
NULL
A header must be a string or a list of strings
A header must be a string or a list of strings
bool(true)
bool(true)
