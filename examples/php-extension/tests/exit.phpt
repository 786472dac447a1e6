--TEST--
exit inside a task and a coroutine leaves shutdown in the root scope
--FILE--
<?php
use ScopeExample\{Coroutine, Task};

require __DIR__ . '/common.inc';

$waiting = named('a')->run(fn () => new Coroutine(fn () => (new Task(Coroutine::pause(...)))->run()));
$waiting->resume();
$queued = named('b')->run(fn () => new Task(fn () => say('queued')));
register_shutdown_function('say', 'shutdown');
register_shutdown_function($queued->run(...));

$task = named('c')->run(fn () => new Task(fn () => exit));
$coroutine = named('d')->run(fn () => new Coroutine($task->run(...)));
named('e')->run(fn () => new Task($coroutine->resume(...)))->run();
?>
--EXPECTF--
shutdown: root
queued: b
