--TEST--
The root's handler serves every scope that sets none
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\MemoryHandler;

require __DIR__ . '/sessions.inc';
use_sessions();

session_set_save_handler(new MemoryHandler('boot'));
scope_with_session('a', ['n' => 1]);
$open = scope_with_session('open', ['n' => 2]);
$idle = new Scope();
$idle->run(session_id(...), 'idle');
echo (new Scope())->run(fn() => session_module_name() . ' ' . ini_get('session.save_handler')), "\n";

session_set_save_handler(new MemoryHandler('second'));
scope_with_session('b', ['n' => 3]);
$idle->run(open_session(...), 'idle', ['n' => 0]);
unset($open, $idle);

open_session('root', ['n' => 4]);
scope_with_session('c', ['n' => 5]);
session_write_close();

session_module_name('files');
scope_with_session('d', ['n' => 6]);
show_stored('d');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
boot writes a: n|i:1;
user user
second writes b: n|i:3;
boot writes open: n|i:2;
second writes idle: n|i:0;
second writes c: n|i:5;
second writes root: n|i:4;
d holds 'n|i:6;'
