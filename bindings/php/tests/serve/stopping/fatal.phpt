--TEST--
A fatal error of any kind, in any place, ends its request and no other
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$settings = [...loading('session'), ...with_scope(), 'session.save_path=' . temporary_folder(), 'display_errors=0', 'memory_limit=32M'];
$run = fn ($kind, $place) => php($settings, [__DIR__ . '/fatal.inc', $kind, $place], UNCHECKED_MEMORY);
foreach (['user', 'declare', 'compile', 'link', 'autoload', 'allocate', 'oversize', 'grow'] as $kind) {
    echo "$kind: ", $run($kind, 'handler');
}
$places = ['child', 'later child', 'callback', 'generator', 'destructor', 'collector', 'shutdown', 'output', 'session'];
foreach ([...$places, 'dropped fiber', 'header callback'] as $place) {
    foreach (['user', 'declare'] as $kind) {
        echo "$kind in $place: ", $run($kind, $place);
    }
}
?>
--EXPECTF--
user: logged 500 "before, shutdown 256" saved, goes on
declare: logged 500 "before, shutdown 64" saved, retires
compile: logged 500 "before, shutdown 64" saved, retires
link: logged 500 "before, shutdown %d" saved, retires
autoload: logged 500 "before, shutdown 64" saved, retires
allocate: logged 500 ", shutdown 1" saved, retires
oversize: logged 500 ", shutdown 1" saved, retires
grow: logged 500 ", shutdown 1" saved, retires
user in child: logged 500 "before, shutdown 256" saved, goes on
declare in child: logged 500 "before, shutdown 64" saved, retires
user in later child: told logged 500 "before, shutdown 256" saved, goes on
declare in later child: told logged 500 "before, shutdown 64" saved, retires
user in callback: told logged 500 "before, shutdown 256" saved, goes on
declare in callback: told logged 500 "before, shutdown 64" saved, retires
user in generator: told logged 500 "before, shutdown 256" saved, goes on
declare in generator: told logged 500 "before, shutdown 64" saved, retires
user in destructor: logged 500 "before, shutdown 256" saved, goes on
declare in destructor: logged 500 "before, shutdown 64" saved, retires
user in collector: logged 500 "before, shutdown 256" saved, goes on
declare in collector: logged 500 "before, shutdown 64" saved, retires
user in shutdown: logged 500 "before, after, shutdown 0" saved, goes on
declare in shutdown: logged 500 "before, after, shutdown 0" saved, retires
user in output: logged 500 "before%S" saved, goes on
declare in output: logged 500 "before" saved, retires
user in session: logged 200 "before, after, shutdown 0" lost, goes on
declare in session: logged 200 "before, after, shutdown 0" lost, retires
user in dropped fiber: logged 500 "before, shutdown 256" saved, goes on
declare in dropped fiber: logged 500 "before, shutdown 64" saved, retires
user in header callback: logged 500 "%S" saved, goes on
declare in header callback: logged 500 "%S" saved, retires
