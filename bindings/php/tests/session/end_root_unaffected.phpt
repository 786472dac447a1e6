--TEST--
A scope's handler does not make the root's session close early
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

echo run_process(<<<'CODE'
    open_session('root');
    scope_with_session('a', [], new SessionTests\HookedFiles())->run(session_register_shutdown(...));
    $late = new class { function __destruct() { $_SESSION['late'] = 1; } };
    CODE);
show_stored('root');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
root holds 'late|i:1;'
