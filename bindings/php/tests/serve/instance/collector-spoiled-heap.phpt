--TEST--
Spoiled instances do not pile up, if their boots fail or the collector is off
--INI--
memory_limit=-1
display_errors=0
log_errors=1
error_log=/dev/null
--SKIPIF--
<?php
if (!memory_get_usage()) {
    die("skip needs PHP's allocator");
}
?>
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $service;
}

// How many of 20 large applications were in memory at once.
function most_left(Closure $spoil): int
{
    [$weak, $most] = [[], 0];
    for ($i = 0; $i < 20; $i++) {
        $instance = new Scope\Instance();
        $weak[] = $instance->run(function () {
            $service = App::$service = new stdClass();
            [$service->itself, $service->data] = [$service, str_repeat('x', 5 << 20)];
            return WeakReference::create($service);
        });
        $spoil($instance);
        $instance->close();
        $most = max($most, count(array_filter($weak, fn ($reference) => $reference->get())));
    }
    return $most;
}

function fail_boot(Scope\Instance $instance): void
{
    try {
        $instance->run(fn () => trigger_error('The boot is broken', E_USER_ERROR));
    } catch (Error) {
    }
}

echo 'a boot that fails: ', most_left(fail_boot(...)) <= 2 ? "few\n" : "many\n";
gc_disable();
$exit = fn ($instance) => serve_in($instance, function () {
    exit;
});
echo 'the collector is off: ', most_left($exit) <= 2 ? "few\n" : "many\n";
?>
--EXPECT--
a boot that fails: few
the collector is off: few
