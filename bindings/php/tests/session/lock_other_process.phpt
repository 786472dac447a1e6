--TEST--
Outside a request, a lock that another process holds is waited for
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$code = '$file = fopen($argv[1], "c"); flock($file, LOCK_EX); echo "locked\n"; usleep(50000); fwrite($file, "n|i:1;");';
$process = start_php(['-r', $code, scratch() . '/sess_id'], [], $pipes);
echo fgets($pipes[1]);
echo json_encode(scope_with_session('id')->run(fn() => $_SESSION)), "\n";
proc_close($process);
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
locked
{"n":1}
