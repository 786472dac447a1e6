--TEST--
exit in the save handler of a request's inner scope does not end the server that drops it
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/../server.inc';

function scope_of_request(): Scope
{
    serve(function () use (&$scope) {
        $scope = new Scope();
        $scope->run(function () {
            $yes = fn () => true;
            session_set_save_handler($yes, $yes, fn () => '', fn () => exit, $yes, $yes);
            session_start();
        });
    });
    return $scope;
}

scope_of_request();
echo "The server goes on\n";
report_error(function () {
    $scope = scope_of_request();
    throw new Exception('with its own exception');
});
?>
--EXPECT--
The server goes on
Exception: with its own exception
