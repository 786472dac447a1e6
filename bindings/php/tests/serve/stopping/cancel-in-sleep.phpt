--TEST--
A Cancelled that cuts short the Exchange's sleep() goes to the cancelled handler, and is no failure
--FILE--
<?php
require __DIR__ . '/../midway/midway.inc';

$lock = fn () => flock($GLOBALS['files'][] = fopen(FOLDER . '/lock', 'w'), LOCK_EX);
$holder = begin(fn () => [$lock(), Fiber::suspend()]);

foreach (['by another', 'by itself', 'not at all'] as $way) {
    $client = new Client();
    $client->before = fn ($method) => $method === 'sleep' ? Fiber::suspend() : null;
    $waiter = begin(function () use ($way, $lock, &$scope) {
        $scope = Scope::getCurrent();
        $way === 'by itself' && Scope\cancel($scope);
        try {
            $lock();
        } catch (Scope\Cancelled) {
            echo 'caught';
        }
    }, $client);
    $way === 'by another' && Scope\cancel($scope);
    try {
        $waiter->throw(new Scope\Cancelled('from the loop'));
        $client->show($way);
    } catch (Scope\Cancelled $thrown) {
        echo "$way: serve() throws {$thrown->getMessage()}\n";
    }
}
?>
--EXPECT--
by another: 500 [] caught
by itself: 500 [] caught
not at all: serve() throws from the loop
