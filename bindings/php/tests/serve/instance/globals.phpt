--TEST--
Each instance has its own globals, and the superglobals stay the scope's
--EXTENSIONS--
session
--INI--
session.use_cookies=0
session.cache_limiter=
--FILE--
<?php
require __DIR__ . '/instances.inc';

function bump(): int
{
    global $counter;
    return ++$counter;
}

$counter = 1;
$gone = 'here';
$_GET = ['of' => 'root'];
$_SERVER['MARK'] = 'root';
ini_set('session.save_path', temporary_folder());
$a = new Scope\Instance();
$b = new Scope\Instance();
$a->run(function () {
    bump();
    unset($GLOBALS['gone']);
    for ($i = 0; $i < 100; $i++) {
        $GLOBALS["more$i"] = $i;
    }
});
everywhere('globals', fn () => [bump(), $GLOBALS['gone'] ?? null, $GLOBALS['more99'] ?? null], $a, $b);
echo "the script's variable: $counter\n";
everywhere('at boot', fn () => [$_GET, $_SERVER['MARK']], $a);

$handler = fn (string $name) => function () use ($name) {
    $_GET['of'] = $name;
    session_id($name);
    session_start();
    $_SESSION['of'] = $name;
    $GLOBALS['witness'] = witness($name);
    if ($name === 'a') {
        unset($_POST);
    }
    Fiber::suspend();
    gc_collect_cycles();
    echo json_encode([$_GET, $_SESSION, isset($_POST), isset($_SERVER['MARK']), bump()]);
};
$fibers = [begin_in($a, $handler('a'), $first = new Client()), begin_in($b, $handler('b'), $second = new Client())];
gc_collect_cycles();
echo json_encode([$_GET, isset($_POST), isset($_SESSION), isset($witness)]), "\n";
finish(...$fibers);
$first->show();
$second->show();
serve_in($a, fn () => print(json_encode([$_GET, isset($_POST), isset($_SESSION), bump()])))->show('next');
$b->close();
$a->close();
?>
--EXPECT--
globals: [2,"here",null] [3,null,99] [2,"here",null]
the script's variable: 2
at boot: [{"of":"root"},"root"] [[],"root"]
[{"of":"root"},true,false,false]
response: 200 [] [{"of":"a"},{"of":"a"},false,false,4]
response: 200 [] [{"of":"b"},{"of":"b"},true,false,3]
next: 200 [] [[],true,false,5]
