--TEST--
Beside a Swoole that lacks its exports, serve() is refused in coroutines and works outside them
--SKIPIF--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';
skip_unless_built();
?>
--ENV--
ASAN_OPTIONS=detect_stack_use_after_return=0
--FILE--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';

$output = run_beside(['extension=' . test_extension('swoole_stand_in'), ...with_scope()], '
    $answer = fn () => report_error(fn () => serve(fn () => print("served"))->show());
    coroutine_create($answer);
    $answer();');
// AddressSanitizer warns of swapcontext().
echo preg_replace('/^==\d+==WARNING: ASan .*\n/m', '', $output);
?>
--EXPECT--
Error: Scope\serve() cannot run in a coroutine of this Swoole, which would move a request's output: it does not export Coroutine::on_yield
response: 200 [] served
no error
