--TEST--
A bad id or directory gets the warnings of ext/session
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$start = fn(string $id) => (new Scope())->run(fn() => var_dump(session_id($id) === '' && session_start()));
$start('../id');
mkdir(scratch() . '/sess_folder');
$start('folder');
session_save_path('5;' . scratch());
$start('id');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECTF--
Warning: session_start(): Session ID is too long or contains illegal characters. %s

Warning: session_start(): Failed to read session data: files %s
bool(false)

Warning: session_start(): open(%s/sess_folder, O_RDWR) failed: %s

Warning: session_start(): Failed to read session data: files %s
bool(false)

Warning: session_start(): Failed to create session data file path. %s

Warning: session_start(): Failed to read session data: files %s
bool(false)
