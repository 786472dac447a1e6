--TEST--
Undoing a request's setting undoes its side effects, and leaves what boot set with functions
--EXTENSIONS--
mbstring
--INI--
error_reporting=E_ALL & ~E_DEPRECATED
--FILE--
<?php
require __DIR__ . '/../server.inc';

function report(): void
{
    $regex = function_exists('mb_regex_encoding') ? mb_regex_encoding() : null;
    $values = [mb_internal_encoding(), mb_http_output(), mb_substitute_character(), assert_options(ASSERT_CALLBACK)];
    echo implode(' ', $values), $regex === null || $regex === 'EUC-JP' ? '' : " regex $regex";
}

mb_internal_encoding('ISO-8859-2');
mb_http_output('ISO-8859-3');
mb_substitute_character(42);
function_exists('mb_regex_encoding') && mb_regex_encoding('EUC-JP');
assert_options(ASSERT_CALLBACK, 'at_boot');

$setting = fn ($name, $value, ?Closure $then = null) => function () use ($name, $value, $then) {
    ini_set($name, $value);
    $then && $then();
    ob_start();
    report();
    $before = ob_get_clean();
    Fiber::suspend();
    ob_start();
    report();
    echo ob_get_clean() === $before ? preg_replace('/ regex.*/', '', $before) : 'changed';
};
together(
    internal: $setting('mbstring.internal_encoding', 'SJIS'),
    output: $setting('mbstring.http_output', 'SJIS'),
    substitute: $setting('mbstring.substitute_character', 'none'),
    charset: $setting('default_charset', 'UTF-8'),
    callback: $setting('assert.callback', 'in_request'),
    both: $setting('mbstring.substitute_character', 'none', fn () => mb_substitute_character(33)),
    plain: report(...),
);
report();
?>
--EXPECT--
internal: 200 [] SJIS ISO-8859-3 42 at_boot
output: 200 [] ISO-8859-2 SJIS 42 at_boot
substitute: 200 [] ISO-8859-2 ISO-8859-3 none at_boot
charset: 200 [] ISO-8859-2 ISO-8859-3 42 at_boot
callback: 200 [] ISO-8859-2 ISO-8859-3 42 in_request
both: 200 [] ISO-8859-2 ISO-8859-3 33 at_boot
plain: 200 [] ISO-8859-2 ISO-8859-3 42 at_boot
ISO-8859-2 ISO-8859-3 42 at_boot
