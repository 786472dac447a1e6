--TEST--
Each scope has its own $_SESSION, id and status
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

function show(string $who): void
{
    $status = session_status() === PHP_SESSION_ACTIVE ? 'active' : 'none';
    echo "$who: $status '", session_id(), "' ", json_encode($_SESSION ?? 'unset'), "\n";
}

open_session('root', ['user' => 'root']);
$a = new Scope();
$a->run(show(...), 'new scope');
$a->run(open_session(...), 'a', ['user' => 'a']);
$b = scope_with_session('b', ['user' => 'b']);
$a->run(fn() => (new Scope())->run(show(...), 'made inside a'));

$fiber = $a->run(fn() => new Fiber(function () {
    Fiber::suspend();
    $_SESSION['fiber'] = true;
}));
$generator = $b->run(function () {
    yield $_SESSION['generator'] = true;
});
$b->run($fiber->start(...));
$fiber->resume();
$a->run($generator->current(...));
$a->run(show(...), 'a');
$b->run(show(...), 'b');

$a->run(session_write_close(...));
$b->run(session_destroy(...));
$a->run(show(...), 'a');
$b->run(show(...), 'b');
show('root');
show_stored('a', 'root');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
new scope: none '' "unset"
made inside a: none '' "unset"
a: active 'a' {"user":"a","fiber":true}
b: active 'b' {"user":"b","generator":true}
a: none 'a' {"user":"a","fiber":true}
b: none '' {"user":"b","generator":true}
root: active 'root' {"user":"root"}
a holds 'user|s:1:"a";fiber|b:1;'
root holds '', locked
