--TEST--
Closing a spoiled instance releases the locks in its cycles at once
--EXTENSIONS--
sqlite3
sysvsem
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $service;
}

function keep_in_cycle(mixed $lock): WeakReference
{
    $service = App::$service = new stdClass();
    [$service->itself, $service->lock] = [$service, $lock];
    return WeakReference::create($service);
}

function try_lock(string $name, Closure $take): void
{
    foreach (['its boot', 'an earlier request', 'its last request'] as $taker) {
        $instance = new Scope\Instance();
        $step = function (string $now) use ($taker, $take, &$weak) {
            $now === $taker && $weak = keep_in_cycle($take());
        };
        $instance->run(fn () => $step('its boot'));
        serve_in($instance, fn () => $step('an earlier request'));
        serve_in($instance, function () use ($step) {
            $step('its last request');
            exit;
        });
        $instance->close();
        echo "$name of $taker: ", $weak->get() ? "held\n" : "released\n";
    }
}

function main(): void
{
    $folder = temporary_folder();
    try_lock('a file lock', function () use ($folder) {
        flock($file = fopen("$folder/lock", 'c'), LOCK_EX | LOCK_NB);
        return $file;
    });
    try_lock('a database', fn () => new SQLite3("$folder/database"));
    $key = ftok($folder, 's');
    try_lock('a semaphore', function () use ($key) {
        sem_acquire($semaphore = sem_get($key), true);
        return $semaphore;
    });
    sem_remove(sem_get($key));
}

main();
?>
--EXPECT--
a file lock of its boot: released
a file lock of an earlier request: released
a file lock of its last request: released
a database of its boot: released
a database of an earlier request: released
a database of its last request: released
a semaphore of its boot: released
a semaphore of an earlier request: released
a semaphore of its last request: released
