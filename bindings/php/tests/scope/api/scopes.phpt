--TEST--
Another extension reads and enters scopes
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/probe.so
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b] = scopes('a', 'b');
var_dump(probe_run($a, function () {
    echo implode(' ', array_map('name_of', probe_current_and_root())), "\n";
    probe_run(Scope::getRootScope(), fn () => say('outside'));
}));
var_dump(probe_run(new stdClass(), fn () => say('never')));
report_error(fn () => probe_run($a, fn () => throw new Exception('thrown')));
say('after the throw');

$fiber = new Fiber(fn () => probe_run($b, function () {
    Fiber::suspend();
    say('resumed');
}));
$fiber->start();
say('suspended');
$fiber->resume();

report_error('probe_register_late');
register_shutdown_function('say', 'shutdown');
probe_run($a, fn () => eval('function say() {}'));
?>
--EXPECTF--
a root
outside: root
bool(true)
bool(false)
Exception: thrown
after the throw: root
suspended: root
resumed: b
Error: the registry is sealed: register slots before the first runtime

Fatal error: Cannot redeclare %s
%Ashutdown: root
