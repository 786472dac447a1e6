--TEST--
SID is the current scope's, also in code compiled later
--EXTENSIONS--
session
--INI--
session.use_only_cookies=0
error_reporting=E_ALL & ~E_DEPRECATED
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$a = scope_with_session('a');
$b = scope_with_session('b');
file_put_contents(scratch() . '/sid.php', '<?php return fn() => SID;');
$sid = $a->run(fn() => require scratch() . '/sid.php');
echo json_encode([$a->run($sid), $b->run($sid), $sid(), (new Scope())->run($sid)]), "\n";
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
["PHPSESSID=a","PHPSESSID=b","",""]
