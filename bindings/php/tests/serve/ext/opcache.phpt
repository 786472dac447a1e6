--TEST--
opcache sees edits and caches new files, a reset invalidates every script, and a full cache retires
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$cases = [
    'clock' => ['opcache.revalidate_freq=1', 'opcache.file_update_protection=1'],
    'reset' => ['opcache.validate_timestamps=0', 'disable_functions=opcache_get_status,opcache_invalidate'],
    'at boot' => [],
    'release' => [],
    'enable' => [],
    'full' => ['opcache.max_accelerated_files=200', 'opcache.restrict_api=/nowhere', 'error_log=/dev/null'],
];
foreach ($cases as $case => $settings) {
    $settings = [...loading('opcache'), ...with_scope(), 'opcache.enable_cli=1', ...$settings];
    echo "$case: ", trim(php($settings, [__DIR__ . '/opcache.inc', $case, temporary_folder()])), "\n";
}
?>
--EXPECT--
clock: "old" ["new",1,true]
reset: "old" "old" true ["new",true] goes on
at boot: "old" true
release: "old" "old" true "new"
enable: "old" off: 200 [] false
on: 200 [] true
true
full: "old" (opcache is full) true
