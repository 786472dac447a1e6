--TEST--
A session is written in its own scope when the last reference goes
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\HookedFiles;

require __DIR__ . '/sessions.inc';
use_sessions();

$dying = scope_with_session('dying', ['n' => 1], new HookedFiles(write: function () {
    echo 'writing ', session_id(), ' ', json_encode([$_SESSION, $_GET]), "\n";
}));
$dying->run(fn() => $_GET['page'] = 1);
$live = scope_with_session('live', ['n' => 2]);
$live->run(function () use (&$dying) {
    $dying = null;
    echo session_id(), ' ', json_encode($_SESSION), "\n";
});
show_stored('dying', 'live');

echo "While an exception is on its way\n";
report_error(function () {
    $scope = scope_with_session('thrown', ['n' => 3], new HookedFiles());
    throw new LogicException('first');
});
show_stored('thrown');
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
writing dying [{"n":1},{"page":1}]
live {"n":2}
dying holds 'n|i:1;'
live holds '', locked
While an exception is on its way
LogicException: first
thrown holds 'n|i:3;'
