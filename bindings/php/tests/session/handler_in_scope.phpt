--TEST--
A handler set inside a scope is that scope's alone
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\HookedFiles;
use SessionTests\MemoryHandler;
use SessionTests\WrappingHandler;

require __DIR__ . '/sessions.inc';
use_sessions();

$name = fn() => print(session_module_name() . ' ' . ini_get('session.save_handler') . "\n");
$own = scope_with_session('own', ['n' => 1], new MemoryHandler('own'));
$own->run($name);
$name();
(new Scope())->run($name);
scope_with_session('next', ['n' => 2]);
scope_with_session('parent', ['n' => 3], new HookedFiles());
show_stored('next', 'parent');

session_set_save_handler(new MemoryHandler('root'));
(new Scope())->run(function () use ($name) {
    // What Symfony's NativeFileSessionHandler and NativeSessionStorage do.
    ini_set('session.save_handler', strtolower('FILES'));
    $name();
    session_set_save_handler(new WrappingHandler(), false);
    open_session('symfony', ['n' => 4]);
});
(new Scope())->run(function () use ($name) {
    ini_restore('session.save_handler');
    $name();
});
$name();
scope_with_session('last', ['n' => 5]);
show_stored('symfony');
unset($own);
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
user user
files files
files files
next holds 'n|i:2;'
parent holds 'n|i:3;'
files files
files files
user user
root writes last: n|i:5;
symfony holds 'n|i:4;'
own writes own: n|i:1;
