--TEST--
A setting that has no value stays the request's if a handler of its deprecation suspends
--EXTENSIONS--
mbstring
--FILE--
<?php
require __DIR__ . '/midway.inc';

const NAME = 'mbstring.internal_encoding';

$set = fn ($encoding) => function () use ($encoding) {
    set_error_handler(fn () => Fiber::suspend());
    $old = ini_set(NAME, strtoupper($encoding));
    Fiber::suspend();
    return json_encode([$old, ini_get(NAME), mb_internal_encoding()]);
};
$read = fn () => json_encode([ini_get(NAME), mb_internal_encoding()]);
race('together', $set('ascii'), $set('euc-jp'), fn () => Fiber::suspend() ?? $read());
begin($set('ascii'));
race('later', $read);
echo 'the server: ', $read(), "\n";
?>
--EXPECT--
together: ["","ASCII","ASCII"] | ["","EUC-JP","EUC-JP"] | ["","UTF-8"]
later: ["","UTF-8"]
the server: ["","UTF-8"]
