--TEST--
$_SESSION follows the scope without a session too
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$show = fn() => print(json_encode([$_SESSION ?? 'unset', array_key_exists('_SESSION', $GLOBALS)]) . "\n");
$_SESSION = ['root'];
[$a, $b] = scopes('a', 'b');
$a->run($show);
$a->run(function () use (&$reference) {
    global $_SESSION;
    $GLOBALS['_SESSION'] = ['a'];
    $reference = [&$_SESSION];
});
$b->run(fn() => $_SESSION[] = 'b');
$reference[0][] = 'by reference';
for ($i = 0; $i < 1000; $i++) {
    $GLOBALS["grows$i"] = $i;
}
$a->run($show);
$b->run($show);
$b->run(function () {
    unset($_SESSION);
});
$b->run($show);
$show();

echo "An object in it at shutdown\n";
$_SESSION = new stdClass();
$last = new class ($a) {
    public object $self;

    public function __construct(private Scope $scope)
    {
        $this->self = $this;
    }

    public function __destruct()
    {
        $_SESSION = ['late root'];
        echo json_encode([$this->scope->run(fn() => $_SESSION), $_SESSION]), "\n";
    }
};
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
["unset",false]
[["a","by reference"],true]
[["b"],true]
["unset",false]
[["root"],true]
An object in it at shutdown
[["a","by reference"],["late root"]]
