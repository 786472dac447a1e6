--TEST--
Beside a stand-in for Swoole, switches are reported by default, and scopes are refused where they are not
--SKIPIF--
<?php

require __DIR__ . '/swoole.inc';
skip_unless_built();
?>
--ENV--
ASAN_OPTIONS=detect_stack_use_after_return=0
--FILE--
<?php

require __DIR__ . '/swoole.inc';

// AddressSanitizer warns of swapcontext().
ob_start(fn ($output) => preg_replace('/^==\d+==WARNING: ASan .*\n/m', '', $output));
$runtime = ['extension=' . test_extension('swoole_stand_in')];
check_reports($runtime);
$enter = 'coroutine_create(fn () => report_error(fn () => (new Scope())->run(fn () => null)));';
echo "- another runtime\n", run_beside([...$runtime, ...with_scope()], $enter, ['OTHER_RUNTIME' => '1']);
echo "- left out of order\n", run_beside([...$runtime, ...with_scope()], '
    $inner = fn () => (new Scope())->run(fn () => coroutine_yield_unreported());
    (new Scope())->run(fn () => coroutine_create($inner));
    echo "It went on";');
?>
--EXPECTF--
- in either order
child of a, a: no error
child of b, b: no error
child of a, a: no error
child of b, b: no error
- turned off
Error: Cannot enter a scope in this coroutine, as its switches go unreported: swoole.enable_fiber_mock is off
Error: Cannot enter a scope in this coroutine, as its switches go unreported: swoole.enable_fiber_mock is off
- an older coroutine
Error: Cannot enter a scope in this coroutine, as its switches go unreported: it was created while swoole.enable_fiber_mock was off, or not by Swoole
no error
- turned off in a coroutine
bool(false)
Error: Cannot enter a scope in this coroutine, as its switches go unreported: swoole.enable_fiber_mock is off
- another runtime
Error: Cannot enter a scope in this coroutine, as its switches go unreported: its runtime does not notify PHP's fiber observers
- left out of order%w
Fatal error: A scope was left out of order: some runtime has switched coroutines without reporting it in script on line %d%A
