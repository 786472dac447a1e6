--TEST--
A request waits for another process's lock through its Exchange
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

session_save_path($folder = temporary_folder());
$code = '$file = fopen($argv[1], "c"); flock($file, LOCK_EX); echo "locked\n"; fgets(STDIN); fwrite($file, "n|i:1;");';
$worker = proc_open([PHP_BINARY, '-n', '-r', $code, "$folder/sess_id"], [['pipe', 'r'], ['pipe', 'w']], $pipes);
echo fgets($pipes[1]);

$show = function () {
    session_start(['use_cookies' => true, 'cache_limiter' => '']);
    echo json_encode($_SESSION);
};
$waiting = begin($show, $client = new Client(suspends: true), ['HTTP_COOKIE' => 'PHPSESSID=id']);
$waiting->resume();
echo implode(' ', $client->calls), "\n";
serve($show, ['HTTP_COOKIE' => 'PHPSESSID=other'])->show('meanwhile');
fclose($pipes[0]);
proc_close($worker);
finish($waiting);
$client->show('after');
?>
--EXPECT--
locked
sleep sleep
meanwhile: 200 [] []
after: 200 [] {"n":1}
