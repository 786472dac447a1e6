--TEST--
filter_input() and the engine's own copy of the input follow the scope
--EXTENSIONS--
filter
--GET--
id=7
--POST--
name=root
--COOKIE--
theme=dark
--FILE--
<?php
function show(): void
{
    echo json_encode([
        filter_input(INPUT_GET, 'id', FILTER_VALIDATE_INT),
        filter_has_var(INPUT_COOKIE, 'theme'),
        filter_input_array(INPUT_POST),
        filter_has_var(INPUT_SERVER, 'PHP_SELF'),
    ]), "\n";
}

$scope = new Scope();
$scope->run(function () {
    $_GET['id'] = 8;
    show();
});
show();
$scope->run(show(...));
unset($scope);
show();
?>
--EXPECT--
[null,false,null,false]
[7,true,{"name":"root"},true]
[null,false,null,false]
[7,true,{"name":"root"},true]
