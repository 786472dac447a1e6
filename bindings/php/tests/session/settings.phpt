--TEST--
Settings are shared, and an open session keeps the serializer that read it
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$a = scope_with_session('a', ['n' => 1]);
$a->run(fn() => var_dump(ini_set('session.name', 'refused')));
(new Scope())->run(function () {
    session_name('shared');
    ini_set('session.serialize_handler', 'php_serialize');
    open_session('b', ['n' => 2]);
});
echo session_name(), ' ', $a->run(session_name(...)), "\n";
$a->run(session_write_close(...));
$a->run(open_session(...), 'c', ['n' => 3]);
unset($a);
show_stored('a', 'b', 'c');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECTF--
Warning: ini_set(): Session ini settings cannot be changed when a session is active%s
bool(false)
shared shared
a holds 'n|i:1;'
b holds 'a:1:{s:1:"n";i:2;}'
c holds 'a:1:{s:1:"n";i:3;}'
