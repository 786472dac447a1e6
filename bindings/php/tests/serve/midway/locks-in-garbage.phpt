--TEST--
A lock that a request leaves in a garbage cycle does not keep other processes waiting
--FILE--
<?php
require __DIR__ . '/midway.inc';

$path = script('');
$try = script('echo flock(fopen($argv[1], "r"), LOCK_EX | LOCK_NB) ? "free" : "held", "\n";');
foreach (['garbage' => false, 'kept' => true] as $name => $is_kept) {
    serve(function () use ($path, $is_kept) {
        $cycle = (object) ['file' => fopen($path, 'r')];
        $cycle->self = $cycle;
        flock($cycle->file, LOCK_EX);
        $GLOBALS['kept'] = $is_kept ? $cycle : null;
    });
    echo "$name: ", php([], [$try, $path]);
}
?>
--EXPECT--
garbage: free
kept: held
