--TEST--
A fatal error while a file is compiled for its second run ends only that request
--INI--
default_socket_timeout=2
opcache.file_update_protection=0
error_log=/dev/null
fatal_error_backtraces=0
html_errors=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

Scope\on_retire(fn () => null);
$declarations = 'if (true) { function helper() {} }';
$file = script("$declarations throw new Exception('first try');");
$unrelated = script('if (false) { function helper() {} } return "unrelated";');
$later = function (Closure $handler) {
    return function () use ($handler) {
        Fiber::suspend();
        return $handler();
    };
};
race(
    'edited',
    function () use ($file, $declarations) {
        try {
            require_once $file;
        } finally {
            file_put_contents($file, "<?php $declarations function broken() { break; }");
        }
    },
    $later(fn () => require_once $file),
    $later(fn () => [require_once $file, 'does not wait'][1]),
    $later(fn () => (require_once $unrelated) . eval('return ", evaluated";')),
    $later(fn () => json_encode([function_exists('helper'), function_exists('broken')])),
);
?>
--EXPECTF--
edited: Exception: first try |%w
Fatal error: 'break' not in the 'loop' or 'switch' context in %s on line 1
 | does not wait | unrelated, evaluated | [true,false]
