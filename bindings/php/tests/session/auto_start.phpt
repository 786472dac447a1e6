--TEST--
session.auto_start opens the root's session only
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$code = <<<'CODE'
    $_SESSION['n'] = 1;
    var_dump((new Scope())->run(session_status(...)) === PHP_SESSION_NONE);
    report_error(fn() => scope_with_session(session_id()));
    CODE;
echo strstr(run_process($code, 'session.auto_start=1', 'output_buffering=On', 'session.save_path=' . scratch()), 'bool');
echo file_get_contents(glob(scratch() . '/sess_*')[0]), "\n";
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
bool(true)
RuntimeException: The session is active in another scope of this process, and its save handler locks it
n|i:1;
