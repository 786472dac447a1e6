--TEST--
Four threads use scopes at once, for three requests each
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
PHP_ZTS || exit('skip needs a thread-safe PHP');
?>
--EXTENSIONS--
intl
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/threads.so
extension=${SCOPE_TEST_EXTENSIONS}/scope_example.so
--FILE--
<?php
$scope = new Scope();
$scope->run(function () use ($scope) {
    $_GET['thread'] = 'main';
    threads_serve(__DIR__ . '/request.inc', 3);
    var_dump(Scope::getCurrent() === $scope, $_GET['thread']);
});
?>
--EXPECTREGEX--
(359 checks\n){12}bool\(true\)
string\(4\) "main"
