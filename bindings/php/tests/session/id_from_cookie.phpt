--TEST--
A scope starts the session that its own cookie names
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$_COOKIE['PHPSESSID'] = 'roots';
$start = fn(array $cookies) => (new Scope())->run(function () use ($cookies) {
    $_COOKIE = $cookies;
    session_start();
    return session_id();
});
echo $start(['PHPSESSID' => 'mine']), "\n";
echo count(array_unique(['roots', 'mine', $start([]), $start([])])), " different ids\n";
var_dump(session_id());
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
mine
4 different ids
string(0) ""
