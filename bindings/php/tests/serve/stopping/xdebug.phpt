--TEST--
Fatal errors end only their request beside Xdebug, which replaces the error hook
--EXTENSIONS--
session
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
loading('xdebug') || exit('skip needs xdebug');
?>
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$settings = [...loading('xdebug'), ...loading('session'), ...with_scope(), 'session.save_path=' . temporary_folder(), 'display_errors=0'];
foreach (['handler', 'later child', 'callback', 'shutdown'] as $place) {
    foreach (['user', 'declare'] as $kind) {
        echo php([...$settings, 'xdebug.mode=develop', 'log_errors=1'], [__DIR__ . '/fatal.inc', $kind, $place]);
    }
}
?>
--EXPECT--
logged 500 "before, shutdown 256" saved, goes on
logged 500 "before, shutdown 64" saved, retires
told logged 500 "before, shutdown 256" saved, goes on
told logged 500 "before, shutdown 64" saved, retires
told logged 500 "before, shutdown 256" saved, goes on
told logged 500 "before, shutdown 64" saved, retires
logged 500 "before, after, shutdown 0" saved, goes on
logged 500 "before, after, shutdown 0" saved, retires
