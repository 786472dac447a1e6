--TEST--
Where a handler throws or cannot suspend, the error surfaces and the lock goes
--EXTENSIONS--
session
--FILE--
<?php

use SessionTests\HookedFiles;

require __DIR__ . '/sessions.inc';
use_sessions();

$fail = fn() => throw new DomainException('handler');
foreach (['write', 'close'] as $step) {
    report_error(fn() => (bool) scope_with_session($step, ['n' => 1], new HookedFiles(...[$step => $fail])));
    show_stored($step);
}

echo "In explicit calls\n";
foreach (['write' => 'session_write_close', 'destroy' => 'session_destroy', 'close' => 'session_abort'] as $step => $call) {
    $scope = scope_with_session($call[8], [], new HookedFiles(...[$step => $fail]));
    report_error(fn() => $scope->run($call));
    var_dump(is_locked($call[8]));
}

echo "With an exception pending\n";
try {
    (function () use ($fail) {
        $scope = scope_with_session('both', [], new HookedFiles(write: $fail));
        throw new LogicException('first');
    })();
} catch (DomainException $error) {
    echo $error->getMessage(), ' after ', $error->getPrevious()->getMessage(), "\n";
}

echo "In the collector\n";
foreach (['throws' => $fail, 'suspends' => fn() => Fiber::suspend()] as $id => $hook) {
    scope_with_session($id, [], new HookedFiles(write: $hook))->run(fn() => $_GET[] = Scope::getCurrent());
    scope_with_session("beside$id", ['n' => 2])->run(fn() => $_GET[] = Scope::getCurrent());
    report_error((new Fiber(gc_collect_cycles(...)))->start(...));
    show_stored($id, "beside$id");
}
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECTF--
DomainException: handler
write holds ''
DomainException: handler
close holds 'n|i:1;'
In explicit calls
DomainException: handler
bool(false)
DomainException: handler
bool(false)
DomainException: handler
bool(false)
With an exception pending
handler after first
In the collector
DomainException: handler
throws holds ''
besidethrows holds 'n|i:2;'
FiberError: Cannot switch fibers in current execution %s
suspends holds ''
besidesuspends holds 'n|i:2;'
