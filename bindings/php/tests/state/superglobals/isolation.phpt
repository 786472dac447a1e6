--TEST--
Each scope starts with six empty arrays of its own
--GET--
page=root
--COOKIE--
theme=dark
--INI--
variables_order=EGPCS
--FILE--
<?php
function sizes(): string
{
    return implode(' ', array_map('count', [$_GET, $_POST, $_COOKIE, $_FILES, $_REQUEST, $_SERVER]));
}

$root = sizes();
$a = new Scope();
echo $a->run(sizes(...)), "\n";
$a->run(function () {
    $_GET['k'] = $_POST['k'] = $_COOKIE['k'] = $_FILES['k'] = $_REQUEST['k'] = $_SERVER['k'] = 'a';
    $_ENV['shared'] = 'yes';
    echo (new Scope())->run(sizes(...)), "\n";
});
echo $a->run(sizes(...)), "\n";
var_dump(sizes() === $root);
echo $_GET['page'], ' ', $_REQUEST['theme'], ' ', $_ENV['shared'], "\n";
?>
--EXPECT--
0 0 0 0 0 0
0 0 0 0 0 0
1 1 1 1 1 1
bool(true)
root dark yes
