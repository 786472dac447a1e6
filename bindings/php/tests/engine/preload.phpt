--TEST--
Scopes work in a preload script, and in the code that it preloads
--SKIPIF--
<?php
require __DIR__ . '/../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../child.inc';

$settings = [
    ...loading('opcache'), ...with_scope(), 'opcache.enable_cli=1', 'opcache.jit_buffer_size=16M',
    'opcache.preload=' . __DIR__ . '/run_workload.inc', 'opcache.preload_user=' . exec('id -un'),
];
foreach (['off', 'tracing', 'function'] as $jit) {
    $script = 'echo "preloaded: ", workload(), " checks\n";';
    echo php([...$settings, "opcache.jit=$jit"], ['-r', $script]);
}
?>
--EXPECT--
17 checks
preloaded: 17 checks
17 checks
preloaded: 17 checks
17 checks
preloaded: 17 checks
