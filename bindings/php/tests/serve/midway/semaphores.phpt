--TEST--
A request waits for a semaphore that a suspended request holds
--EXTENSIONS--
sysvsem
--INI--
default_socket_timeout=1
--FILE--
<?php
require __DIR__ . '/midway.inc';

define('KEY', ftok(FOLDER, 's'));
$inside = 0;
$hold = function () use (&$inside) {
    sem_acquire($semaphore = sem_get(KEY));
    $inside++;
    Fiber::suspend();
    Fiber::suspend();
    echo $inside--;
    sem_release($semaphore);
};
race('in turn', $hold, $hold, $hold, fn () => json_encode(sem_acquire(sem_get(KEY), true)));

race('left in garbage', function () {
    $cycle = new stdClass();
    $cycle->self = $cycle;
    return sem_acquire($cycle->semaphore = sem_get(KEY));
}, $hold);

$stuck = begin($hold);
race('bounded', $hold);
$stuck = null;

race('removed meanwhile', function () {
    sem_acquire($semaphore = sem_get(KEY));
    Fiber::suspend();
    return sem_remove($semaphore);
}, fn () => json_encode(@sem_acquire(sem_get(KEY))));
?>
--EXPECT--
in turn: 1 | 1 | 1 | false
left in garbage: 1 | 1
bounded: RuntimeException: Timed out waiting for another request to release a semaphore
removed meanwhile: 1 | false
