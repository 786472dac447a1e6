--TEST--
pdo_dblib does not quote one request's failure to connect to another
--EXTENSIONS--
pdo
pdo_dblib
--FILE--
<?php
require __DIR__ . '/../server.inc';

$listener = stream_socket_server('tcp://127.0.0.1:0');
$closed = stream_socket_get_name($listener, false);
fclose($listener);

function quotes_failure(string $options): bool
{
    try {
        new PDO("dblib:$options");
    } catch (PDOException $error) {
        return str_contains($error->getMessage(), 'Unable to connect');
    }
}

// With a wrong version, the driver prints a line, and throws the last error that it has.
$quoted = [];
$first = begin(function () use ($closed, &$quoted) {
    $quoted['failure'] = quotes_failure("host=$closed");
    Fiber::suspend();
    $quoted['own'] = quotes_failure('version=wrong');
});
serve(function () use (&$quoted) {
    $quoted['other'] = quotes_failure('version=wrong');
});
finish($first);
serve(function () use (&$quoted) {
    $quoted['later'] = quotes_failure('version=wrong');
});
echo json_encode($quoted), "\n";
?>
--EXPECTF--
%A{"failure":true,"other":false,"own":true,"later":false}%A
