--TEST--
An error handler cannot switch fibers inside the compiler or a scanner
--EXTENSIONS--
tokenizer
--INI--
; With opcache, PHP 8.2 calls no error handler while it compiles a file.
opcache.enable_cli=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

set_error_handler(function () {
    try {
        Fiber::suspend();
        echo 'suspended ';
    } catch (FiberError) {
        echo 'refused ';
    }
});
function twice(string $title, Closure $page): void
{
    race($title, fn () => $page('a'), fn () => $page('b'));
}
twice('include', fn ($name) => include script("namespace $name; function f(\$a = 1, \$b) {} return __NAMESPACE__;"));
twice('eval', fn ($name) => eval("namespace $name; function g(\$a = 1, \$b) {} return __NAMESPACE__;"));
twice('ini', fn ($name) => (int) parse_ini_string("$name = ("));
twice('missing file', fn ($name) => (int) include FOLDER . "/$name");
twice('missing ini file', fn ($name) => (int) parse_ini_file(FOLDER . "/$name"));
twice('tokens', fn ($name) => token_get_all("<?php $name;")[1][1] . PhpToken::tokenize("<?php $name;")[1]);
twice('afterwards', fn ($name) => $name . $undefined);
?>
--EXPECT--
include: refused a | refused b
eval: refused a | refused b
ini: refused 0 | refused 0
missing file: suspended suspended 0 | suspended suspended 0
missing ini file: suspended 0 | suspended 0
tokens: aa | bb
afterwards: suspended a | suspended b
