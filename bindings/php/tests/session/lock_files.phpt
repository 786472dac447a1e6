--TEST--
A session that files locks opens in one scope at a time
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

open_session('secret');
$other = new Scope();
report_error(fn() => $other->run(open_session(...), 'secret'));
$other->run(fn() => var_dump(session_status() === PHP_SESSION_NONE));
report_error(fn() => $other->run(session_start(...), ['read_and_close' => true]));
$_SESSION['n'] = 1;
session_write_close();

echo "A second try opens the same session\n";
$other->run(fn() => session_start() && print(json_encode($_SESSION) . "\n"));
report_error(session_start(...));

echo "Another spelling of the directory, and another directory\n";
symlink(scratch(), scratch() . '/link');
session_save_path(scratch() . '/link/');
report_error(session_start(...));
mkdir(scratch() . '/elsewhere/s/e', recursive: true);
session_save_path('2;0640;' . scratch() . '/elsewhere');
$elsewhere = scope_with_session('secret');
var_dump(is_file(scratch() . '/elsewhere/s/e/sess_secret'));
report_error(session_start(...));
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
RuntimeException: The session is active in another scope of this process, and its save handler locks it
bool(true)
RuntimeException: The session is active in another scope of this process, and its save handler locks it
A second try opens the same session
{"n":1}
RuntimeException: The session is active in another scope of this process, and its save handler locks it
Another spelling of the directory, and another directory
RuntimeException: The session is active in another scope of this process, and its save handler locks it
bool(true)
RuntimeException: The session is active in another scope of this process, and its save handler locks it
