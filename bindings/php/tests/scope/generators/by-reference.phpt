--TEST--
A generator that yields by reference
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a] = scopes('a');
$generator = $a->run(function &() {
    $_GET = ['n' => 1];
    yield $_GET['n'];
    say("generator sees $_GET[n]");
});
foreach ($generator as &$value) {
    $value++;
}
var_dump($_GET);
?>
--EXPECT--
generator sees 2: a
array(0) {
}
