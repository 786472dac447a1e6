--TEST--
After exit, shutdown functions and destructors run in the root scope
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b] = scopes('a', 'b');
$_GET = ['root'];
register_shutdown_function(fn () => say("shutdown sees $_GET[0]"));
$global = witness('global');
$generator = $b->run(function () {
    try {
        yield;
    } finally {
        say('generator ends');
    }
});
$generator->current();
$a->run(fn () => new Fiber(function () use ($b) {
    $local = witness('local');
    $b->run(function () {
        foreach ((fn () => yield exit("exit\n"))() as $_) {
        }
    });
}))->start();
?>
--EXPECT--
exit
local dies: a
shutdown sees root: root
generator ends: b
global dies: root
