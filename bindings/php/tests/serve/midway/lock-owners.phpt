--TEST--
A request's end concerns the locks that are its own by then, and no others
--FILE--
<?php
require __DIR__ . '/midway.inc';

function is_free($stream): string
{
    return serve(function () use ($stream) {
        echo json_encode(flock($stream, LOCK_EX | LOCK_NB) && flock($stream, LOCK_UN));
    })->body;
}

[$first, $second, $third] = array_map(fn ($name) => fopen(FOLDER . "/$name", 'c'), [1, 2, 3]);
$outer = begin(function () use ($first, $second) {
    flock($first, LOCK_SH);
    (new Scope())->run(flock(...), $first, LOCK_EX);
    serve(fn () => flock($second, LOCK_EX));
    Fiber::suspend();
});
echo 'after the inner request: ', is_free($first), ' ', is_free($second), "\n";
finish($outer);
echo 'after the outer: ', is_free($first), "\n";

$earlier = begin(fn () => [flock($first, LOCK_SH), Fiber::suspend()]);
$later = begin(fn () => [flock($first, LOCK_SH), Fiber::suspend()]);
finish($earlier);
echo 'taken over: ', is_free($first), "\n";
finish($later);

serve(function () use (&$scope) {
    $scope = Scope::getCurrent();
});
echo 'after its end: ', json_encode($scope->run(flock(...), $third, LOCK_EX)), "\n";
$scope = null;
fclose($third);
echo 'closed: ', is_free(fopen(FOLDER . '/3', 'c')), "\n";
?>
--EXPECT--
after the inner request: false true
after the outer: true
taken over: false
after its end: true
closed: true
