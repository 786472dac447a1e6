--TEST--
ext/mysqli's connections, connection error and report mode are one request's at a time
--EXTENSIONS--
mysqlnd
mysqli
--SKIPIF--
<?php
require __DIR__ . '/../databases.inc';
skip_without('mariadbd');
?>
--FILE--
<?php
require __DIR__ . '/../databases.inc';

$socket = start_mariadb();
$open = fn ($database = 'test') => new mysqli('p:localhost', database: $database, socket: $socket);
try_lending(function () use ($open) {
    $link = $open();
    return fn ($sql) => ($result = $link->query($sql)) === true ? null : $result->fetch_column();
}, 'SELECT connection_id()');

$driver = new mysqli_driver();
$looks = function () use ($driver) {
    Fiber::suspend();
    echo json_encode([$driver->report_mode, mysqli_connect_error()]);
};
together(
    function: function () use ($open, $looks) {
        mysqli_report(MYSQLI_REPORT_OFF);
        @$open('secret');
        $looks();
    },
    property: function () use ($driver, $looks) {
        $driver->report_mode = MYSQLI_REPORT_ERROR;
        $looks();
    },
    neither: $looks,
);
?>
--EXPECT--
first: 200 [] 1 has 1;
second: 200 [] 2 has 1;
reused: 200 [] 2 has 0;
reused_too: 200 [] 1 has 0;
beside_others: 200 [] 1 has 0;
kept: 200 [] 1 has 0;
other: 200 [] 2 has 0;
new: 200 [] 3 has 0;
function: 200 [] [0,"Unknown database 'secret'"]
property: 200 [] [1,null]
neither: 200 [] [3,null]
