--TEST--
A stackless member runs in the scope that it joined, and keeps that scope alive
--FILE--
<?php
use ScopeExample\Task;

require __DIR__ . '/common.inc';

$scope = named('a');
$weak = WeakReference::create($scope);
$task = $scope->run(fn () => new Task(function () {
    say('running');
    attempt($GLOBALS['task']->run(...));
    Fiber::getCurrent() && Fiber::suspend();
    say('still running');
    throw new Exception('thrown');
}));
var_dump(Scope\members($scope));
unset($scope);

named('b')->run('attempt', $task->run(...));
$fiber = named('c')->run(fn () => new Fiber('attempt'));
$fiber->start($task->run(...));
say('suspended');
$fiber->resume();

// A cycle: task, scope, its $_GET, task.
$weak->get()->run(fn () => $_GET['task'] = $task);
unset($task, $fiber);
var_dump($weak->get() !== null);
gc_collect_cycles();
var_dump($weak->get() !== null);
?>
--EXPECT--
array(0) {
}
running: a
the member is running, or belongs to no scope: a
still running: a
thrown: b
running: a
the member is running, or belongs to no scope: a
suspended: root
still running: a
thrown: c
bool(true)
bool(false)
