--TEST--
A handler writes at shutdown before what it depends on is destructed
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\MemoryHandler;

require __DIR__ . '/sessions.inc';
use_sessions();

$connection = witness('connection');
$keep = [$connection];
session_set_save_handler(new MemoryHandler('boot'));
$a = scope_with_session('a', ['n' => 1]);
$b = new Scope();
$b->run(function () {
    session_set_save_handler(new MemoryHandler('own'), false);
    open_session('b', ['n' => 2]);
});
register_shutdown_function($a->bind(fn() => $_SESSION['n'] = 3));
open_session('root', ['n' => 4]);
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
boot writes a: n|i:3;
own writes b: n|i:2;
boot writes root: n|i:4;
connection dies: root
