--TEST--
Closing a spoiled instance collects its cycles, which runs their destructors and writes their streams
--EXTENSIONS--
zlib
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $name = 'nobody';
    public static $service;
}

class Service
{
    public $itself;

    public function __destruct()
    {
        fwrite(STDOUT, 'destructed for ' . App::$name . "\n");
    }
}

function keep_in_cycle(object $service): WeakReference
{
    App::$service = $service->itself = $service;
    return WeakReference::create($service);
}

function spoil_and_close(Closure $boot, ?Closure $handler = null): mixed
{
    $instance = new Scope\Instance();
    $result = $instance->run($boot);
    serve_in($instance, function () use ($handler) {
        App::$name = 'Ada';
        $handler && $handler();
        exit;
    });
    $instance->close();
    return $result;
}

function main(): void
{
    [$weak, $most, $collections] = [[], 0, 0];
    for ($i = 0; $i < 96; $i++) {
        $runs = gc_status()['runs'];
        $weak[] = spoil_and_close(fn () => keep_in_cycle(new stdClass()));
        $collections += gc_status()['runs'] > $runs;
        $most = max($most, count(array_filter($weak, fn ($reference) => $reference->get())));
    }
    echo "closes that collected: $collections, most left: $most\n";

    echo "made at boot: ";
    spoil_and_close(fn () => keep_in_cycle(new Service()));
    echo "made by a request: ";
    spoil_and_close(fn () => null, fn () => keep_in_cycle(new Service()));

    echo "destructed already: ";
    $weak = spoil_and_close(fn () => keep_in_cycle(new stdClass()), fn () => new Service());
    echo $weak->get() ? "waits\n" : "collected\n";

    $instance = new Scope\Instance();
    $weak = $instance->run(fn () => keep_in_cycle(new stdClass()));
    $instance->close();
    echo 'not spoiled: ', $weak->get() ? "waits\n" : "collected\n";

    $file = temporary_folder() . '/log.gz';
    spoil_and_close(fn () => null, function () use ($file) {
        keep_in_cycle((object) ['log' => $log = gzopen($file, 'w')]);
        gzwrite($log, 'entry');
    });
    echo 'an unclosed stream: ', gzdecode(file_get_contents($file)), "\n";
}

main();
?>
--EXPECT--
closes that collected: 96, most left: 0
made at boot: destructed for Ada
made by a request: destructed for Ada
destructed already: destructed for Ada
collected
not spoiled: collected
an unclosed stream: entry
