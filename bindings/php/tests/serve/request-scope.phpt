--TEST--
Scope\request_scope() finds the request from the scopes inside it
--FILE--
<?php

require __DIR__ . '/server.inc';

var_dump(Scope\request_scope(), (new Scope())->run(Scope\request_scope(...)));
serve(function () use (&$inner) {
    $inner = new Scope();
    var_dump(Scope\request_scope() === Scope::getCurrent());
    var_dump($inner->run(Scope\request_scope(...)) === Scope::getCurrent());
})->show();
var_dump($inner->run(Scope\request_scope(...)) === $inner);
?>
--EXPECT--
NULL
NULL
response: 200 [] bool(true)
bool(true)
bool(true)
