<?php

require __DIR__ . '/../workload.inc';

if ($_GET || Scope\members(Scope::getRootScope()) || ScopeExample\increment() !== 1) {
    echo "the last request left something\n";
}

// Every thread is inside a scope at each meeting; between meetings they run freely.
$tag = bin2hex(random_bytes(8));
$checks = workload($tag, threads_meet(...));
for ($round = 0; $round < 20; $round++) {
    $checks += workload("$tag$round");
}

$scope = new Scope();
$body = function () use ($tag, &$checks) {
    json_decode('{');
    Locale::setDefault("x_$tag");
    ScopeExample\increment();
    ScopeExample\Coroutine::pause();
    threads_meet();
    $seen = [json_last_error(), Locale::getDefault(), ScopeExample\increment()];
    $checks += $seen === [JSON_ERROR_SYNTAX, "x_$tag", 2];
};
$coroutine = $scope->run(fn () => new ScopeExample\Coroutine($body));
$coroutine->resume();
threads_meet();
$checks += json_last_error() === JSON_ERROR_NONE && Locale::getDefault() !== "x_$tag";
$coroutine->resume();
echo "$checks checks\n";

// The thread's next request follows one that ended inside a scope, with a fiber suspended in it.
$_GET['left'] = true;
$scope->run(function () {
    $GLOBALS['fiber'] = new Fiber(Fiber::suspend(...));
    $GLOBALS['fiber']->start();
    exit;
});
