--TEST--
$_SESSION follows the scope after global code has taken its entry in the symbol table
--EXTENSIONS--
session
--FILE--
<?php
[$a, $b] = [new Scope(), new Scope()];
eval('static $_SESSION;');
unset($_SESSION);

$a->run(function () {
    $_SESSION = ['user' => 'a'];
});
echo json_encode([$_SESSION ?? null, $b->run(fn () => $_SESSION ?? null), $a->run(fn () => $_SESSION ?? null)]), "\n";
?>
--EXPECT--
[null,null,{"user":"a"}]
