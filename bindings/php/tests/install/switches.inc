<?php

// Each way of switching scope, $argv[1] times.

$scope = new Scope();
$nothing = function () {
};
$bound = $scope->bind($nothing);
$generator = $scope->run(function () {
    while (true) {
        yield;
    }
});
$fiber = $scope->run(fn () => new Fiber(function () {
    while (true) {
        Fiber::suspend();
    }
}));
$fiber->start();

for ($round = (int) $argv[1]; $round > 0; $round--) {
    (new Scope())->run($nothing);
    $bound();
    $generator->next();
    $fiber->resume();
}
