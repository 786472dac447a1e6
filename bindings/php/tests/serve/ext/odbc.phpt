--TEST--
ODBC's last error, its reuse of connections and odbc_close_all() are a request's own
--EXTENSIONS--
odbc
--SKIPIF--
<?php @odbc_connect('Driver=SQLite3;Database=:memory:', '', '') || exit('skip needs the SQLite ODBC driver'); ?>
--FILE--
<?php
require __DIR__ . '/../server.inc';

function connect(): mixed
{
    return odbc_connect('Driver=SQLite3;Database=:memory:', '', '');
}

function state_of(mixed $link): string
{
    try {
        return @odbc_exec($link, 'SELECT * FROM own') ? 'has the table' : 'has none';
    } catch (Error) {
        return 'closed';
    }
}

$boot = connect();
together(
    first: function () {
        odbc_exec($link = connect(), 'CREATE TABLE own (a)');
        @odbc_exec($link, 'WRONG');
        Fiber::suspend();
        echo json_encode([odbc_error() !== '', state_of($link), (connect() === $link) === (PHP_VERSION_ID >= 80400)]);
    },
    second: function () {
        echo json_encode([odbc_error(), odbc_errormsg(), state_of($link = connect())]);
        odbc_close_all();
        echo state_of($link);
    },
);
var_dump(odbc_error(), state_of($boot));
?>
--EXPECT--
first: 200 [] [true,"has the table",true]
second: 200 [] ["","","has none"]closed
string(0) ""
string(8) "has none"
