--TEST--
One handler serves several scopes that suspend inside it
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\HookedFiles;

require __DIR__ . '/sessions.inc';
use_sessions();

$pause = fn() => Fiber::suspend();
session_set_save_handler(new HookedFiles(read: $pause, write: $pause, close: $pause));
$fibers = array_map(fn($id) => (new Scope())->run(fn() => new Fiber(function () use ($id) {
    open_session($id, ['id' => $id]);
    session_write_close();
})), ['a', 'b', 'c']);
array_map(fn($fiber) => $fiber->start(), $fibers);
while (!$fibers[0]->isTerminated()) {
    array_map(fn($fiber) => $fiber->resume(), $fibers);
}
show_stored('a', 'b', 'c');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
a holds 'id|s:1:"a";'
b holds 'id|s:1:"b";'
c holds 'id|s:1:"c";'
