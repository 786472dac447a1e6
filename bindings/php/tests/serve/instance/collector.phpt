--TEST--
With many instances the collector waits for the heap to grow, and memory stays bounded
--INI--
memory_limit=512M
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $services = [];
}

function boot(int $count): array
{
    return array_map(function () {
        $instance = new Scope\Instance();
        $instance->run(fn () => App::$services = array_map(fn () => new stdClass(), range(1, 500)));
        return $instance;
    }, range(1, $count));
}

function runs_for(Closure $action): int
{
    gc_collect_cycles();
    $runs = gc_status()['runs'];
    $action();
    return gc_status()['runs'] - $runs;
}

// Every service becomes a possible root, and none is garbage.
function use_services(): void
{
    foreach (App::$services as $service) {
        $service->used = true;
    }
}

function main(): void
{
    $instances = boot(48);
    $round = fn (Closure $handler) => array_map(fn ($instance) => serve_in($instance, $handler), $instances);
    $round(use_services(...));
    echo 'for live objects: ', runs_for(fn () => [$round(use_services(...)), $round(use_services(...))]), "\n";

    [$before, $most] = [memory_get_usage(), 0];
    $round(function () use (&$most) {
        $cycle = new stdClass();
        $cycle->holds = [$cycle, str_repeat('x', 1 << 20)];
        $most = max($most, memory_get_usage());
    });
    echo 'large garbage with few roots: ', $most - $before < 8 << 20 ? 'collected' : $most - $before, "\n";

    // A string costs the collector nothing, and the hash is the work that pays for each collection.
    $ballast = str_repeat('x', 80 << 20);
    gc_collect_cycles();
    [$before, $most] = [memory_get_usage(), 0];
    $round(function () use (&$most) {
        $cycle = new stdClass();
        $cycle->holds = [$cycle, str_repeat('x', 1 << 19)];
        array_map(sha1(...), array_fill(0, 10, $cycle->holds[1]));
        $most = max($most, memory_get_usage());
    });
    echo 'in a large heap: ', $most - $before < strlen($ballast) / 5 ? 'collected early' : $most - $before, "\n";
    unset($ballast);

    $weak = array_map(fn ($instance) => $instance->run(function () {
        App::$services[0]->itself = App::$services[0];
        return WeakReference::create(App::$services[0]);
    }), $instances);
    echo 'for closing one of many busy ones: ', runs_for(function () use ($round, $instances) {
        $round(use_services(...));
        $instances[0]->close();
    }), "\n";
    array_map(fn ($instance) => $instance->close(), $instances);
    echo 'left after closing all: ', count(array_filter($weak, fn ($reference) => $reference->get())), "\n";
}

main();

// Closing one looks at no other's values, so it takes the possible root of this cycle and finds nothing.
(function () {
    $instance = new Scope\Instance();
    $instance->run(function () use ($instance) {
        App::$services = [$instance];
        register_shutdown_function(fn () => fwrite(STDOUT, "one that held itself is closed\n"));
    });
})();
(new Scope\Instance())->close();
echo "by the next collection: ";
gc_collect_cycles();
echo "end\n";
?>
--EXPECT--
for live objects: 0
large garbage with few roots: collected
in a large heap: collected early
for closing one of many busy ones: 0
left after closing all: 0
by the next collection: one that held itself is closed
end
