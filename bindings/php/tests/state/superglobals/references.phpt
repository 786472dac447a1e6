--TEST--
References, global, $GLOBALS, non-arrays and unset follow the scope
--FILE--
<?php
function show(string $where): void
{
    echo $where, ': ', json_encode(array_key_exists('_GET', $GLOBALS) ? $_GET : 'unset'), "\n";
}

[$a, $b] = [new Scope(), new Scope()];
$_GET = ['root'];
$reference = &$_GET;
$a->run(function () use (&$reference) {
    global $_GET;
    $_GET[] = 'a';
    $GLOBALS['_GET'][] = 'through GLOBALS';
    $reference[] = 'from a';
    show('a');
});
show('root');

$b->run(function () {
    unset($_GET);
    $_POST = 'not an array';
});
$a->run(show(...), 'a');
$b->run(show(...), 'b');
$b->run(fn () => print("$_POST\n"));
unset($_GET);
$b->run(fn () => $_GET = ['b']);
show('root');

// The symbol table grows, shrinks and is compacted under the scopes.
for ($round = 0; $round < 3; $round++) {
    for ($i = 0; $i < 500; $i++) {
        $a->run(fn () => $GLOBALS["v$round$i"] = 1);
        unset($GLOBALS["v$round" . ($i - 1)]);
    }
    $_GET = ["root $round"];
    $b->run(show(...), 'b');
}
$a->run(show(...), 'a');
show('root');
?>
--EXPECT--
a: ["a","through GLOBALS"]
root: ["root","from a"]
a: ["a","through GLOBALS"]
b: "unset"
not an array
root: "unset"
b: ["b"]
b: ["b"]
b: ["b"]
a: ["a","through GLOBALS"]
root: ["root 2"]
