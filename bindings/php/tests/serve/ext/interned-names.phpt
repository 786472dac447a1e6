--TEST--
Names that a client makes up do not stay in memory without opcache
--INI--
opcache.enable_cli=0
--FILE--
<?php
require __DIR__ . '/../server.inc';

$uses = [
    'is_callable' => fn ($name) => is_callable("$name::method"),
    'defined' => fn ($name) => defined("$name::CONSTANT"),
    'unserialize' => fn ($name) => unserialize('O:' . strlen($name) . ":\"$name\":0:{}"),
];
foreach ($uses as $function => $use) {
    serve(fn () => $use('First'));
    $before = memory_get_usage();
    for ($i = 0; $i < 300; $i++) {
        serve(fn () => $use(str_pad("$function$i", 200, 'x')));
    }
    echo $function, ': ', json_encode(memory_get_usage() - $before < 20_000), "\n";
}
?>
--EXPECT--
is_callable: true
defined: true
unserialize: true
