--TEST--
The lock rule holds whatever class calls the files module
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\HookedFiles;
use SessionTests\MemoryHandler;
use SessionTests\WrappingHandler;

require __DIR__ . '/sessions.inc';
use_sessions();

session_set_save_handler(new WrappingHandler('x'));
open_session('id', ['n' => 1]);
report_error(fn() => scope_with_session('id'));
session_write_close();
session_module_name('files');

$holder = scope_with_session('xid');
report_error(fn() => scope_with_session('xid', [], new HookedFiles()));
report_error(fn() => scope_with_session('id', [], new WrappingHandler('x')));
ini_set('session.use_strict_mode', '1');
report_error(fn() => scope_with_session('xid', [], new WrappingHandler()));
ini_set('session.use_strict_mode', '0');

echo "A handler that only writes\n";
report_error(fn() => scope_with_session('xid', ['n' => 2], new class extends SessionHandler {
    public function read(string $id): string
    {
        return '';
    }
}));

echo "A handler that takes no lock\n";
$memory = new MemoryHandler();
$both = [scope_with_session('xid', ['n' => 3], $memory), scope_with_session('xid', ['n' => 4], $memory)];
unset($both, $holder);
show_stored('xid');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
RuntimeException: The session is active in another scope of this process, and its save handler locks it
RuntimeException: The session is active in another scope of this process, and its save handler locks it
RuntimeException: The session is active in another scope of this process, and its save handler locks it
RuntimeException: The session is active in another scope of this process, and its save handler locks it
A handler that only writes
RuntimeException: The session is active in another scope of this process, and its save handler locks it
A handler that takes no lock
handler writes xid: n|i:3;
handler writes xid: n|i:4;
xid holds 'n|i:1;'
