--TEST--
A session's file holds just what was written last, and each write renews its time
--EXTENSIONS--
session
--INI--
session.lazy_write=0
session.gc_probability=0
--FILE--
<?php
require __DIR__ . '/../child.inc';

ob_start();
session_save_path($folder = temporary_folder());
$write = function (array $data) {
    session_id('one');
    session_start();
    $_SESSION = $data;
    session_write_close();
};
foreach ([['a' => 1], ['a' => 2], ['a' => 'longer'], ['b' => 3], [], [], ['c' => 4]] as $data) {
    touch("$folder/sess_one", 1000);
    (new Scope())->run($write, $data);
    clearstatcache();
    echo json_encode([file_get_contents("$folder/sess_one"), filemtime("$folder/sess_one") > 1000]), "\n";
}
?>
--EXPECT--
["a|i:1;",true]
["a|i:2;",true]
["a|s:6:\"longer\";",true]
["b|i:3;",true]
["",true]
["",true]
["c|i:4;",true]
