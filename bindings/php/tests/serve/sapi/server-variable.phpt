--TEST--
$_SERVER is a copy of what serve() was given, in which a client cannot set HTTP_PROXY
--EXTENSIONS--
filter
--FILE--
<?php
require __DIR__ . '/../server.inc';

putenv('HTTP_PROXY');
$proxy = fn () => var_export($_SERVER['HTTP_PROXY'] ?? null);
serve($proxy, ['HTTP_PROXY' => 'client'])->show();
putenv('HTTP_PROXY=configured');
serve($proxy, ['HTTP_PROXY' => 'client'])->show();
serve($proxy)->show();

// Tables of each size and fullness, with a hole.
for ($size = 2; $size < 70; $size++) {
    $given = [];
    for ($i = 0; $i < $size; $i++) {
        $given["HTTP_$i"] = "value $i";
    }
    unset($given['HTTP_0']);
    $before = serialize($given);
    Scope\serve(function () use ($given, &$agrees) {
        $agrees = array_slice($_SERVER, 0, count($given)) === $given && array_intersect_key($given, $_SERVER) === $given;
        $_SERVER['HTTP_1'] .= ' changed';
        $agrees = $agrees && filter_input_array(INPUT_SERVER) === $given;
    }, $given, new Client());
    if (!$agrees || serialize($given) !== $before) {
        echo "wrong with $size\n";
    }
}

serve(function () {
    echo json_encode((new Scope())->run(fn () => [filter_input(INPUT_SERVER, 'HTTP_A'), filter_input(INPUT_GET, 'a')]));
    echo $_SERVER['PHP_SELF'], ' ', filter_input(INPUT_GET, 'a');
}, ['HTTP_A' => 'a', 'QUERY_STRING' => 'a=1', 'SCRIPT_NAME' => '/a.php', 'PATH_INFO' => '/b'])->show();
?>
--EXPECT--
response: 200 [] NULL
response: 200 [] 'configured'
response: 200 [] NULL
response: 200 [] [null,null]/a.php/b 1
