--TEST--
With scope.session or scope.superglobals off, the session is shared
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

foreach (['scope.session=0', 'scope.superglobals=0', 'scope.session=1'] as $setting) {
    echo "$setting: ", run_process(<<<'CODE'
        scope_with_session('id', ['n' => 1]);
        echo json_encode([session_id(), $_SESSION ?? null]), "\n";
        CODE, $setting);
}
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
scope.session=0: ["id",{"n":1}]
scope.superglobals=0: ["id",{"n":1}]
scope.session=1: ["",null]
