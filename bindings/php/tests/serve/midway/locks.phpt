--TEST--
A request waits for a file lock that a suspended request holds
--INI--
default_socket_timeout=2
--FILE--
<?php
require __DIR__ . '/midway.inc';

$path = FOLDER . '/log';
function append(string $path, string $text, $shared = null): Closure
{
    return function () use ($path, $text, $shared) {
        flock($file = $shared ?? fopen($path, 'a'), LOCK_EX);
        fwrite($file, $text);
        Fiber::suspend();
        Fiber::suspend();
        fwrite($file, $text);
        $shared && flock($file, LOCK_UN);
    };
}
race('flock', append($path, 'a'), append($path, 'b'), fn () => file_put_contents($path, 'c', FILE_APPEND | LOCK_EX));
race('one stream', append($path, 'd', $shared = fopen($path, 'a')), append($path, 'e', $shared));
echo preg_replace('/(\w)\1/', '', file_get_contents($path)), "\n";

race('SplFileObject', append($path, 'a'), fn () => (new SplFileObject($path))->flock(LOCK_SH));
race('LOCK_NB', append($path, 'a'), fn () => json_encode([flock(fopen($path, 'r'), LOCK_SH | LOCK_NB, $busy), $busy]));
$read = function () use ($path) {
    flock($file = fopen($path, 'r'), LOCK_SH);
    echo (int) flock(fopen($path, 'r'), LOCK_SH | LOCK_NB);
    Fiber::suspend();
};
race('readers', $read, $read);

race('left in garbage', function () use ($path) {
    $cycle = new stdClass();
    $cycle->self = $cycle;
    return flock($cycle->file = fopen($path, 'r'), LOCK_EX);
}, fn () => flock(fopen($path, 'r'), LOCK_EX));

$stuck = begin(append($path, 'a'));
race('bounded', append($path, 'b'));
try {
    flock(fopen($path, 'r'), LOCK_EX);
} catch (RuntimeException $refusal) {
    echo str_replace(FOLDER, '', $refusal->getMessage()), "\n";
}

$stuck = null;
Scope\on_retire(fn () => null);
ini_set('error_log', FOLDER . '/errors');
$waiter = begin(function () use ($path) {
    Fiber::suspend();
    echo flock(fopen($path, 'r'), LOCK_EX);
}, $client = new Client());
serve(function () use ($path) {
    flock($GLOBALS['kept'] = fopen($path, 'r'), LOCK_EX);
    eval('function append() {}');
});
finish($waiter);
echo "after a fatal error: $client->body\n";
?>
--EXPECTF--
flock:  |  | 1
one stream:  |%w
c
SplFileObject:  | 1
LOCK_NB:  | [false,1]
readers: 1 | 1
left in garbage: 1 | 1
bounded: RuntimeException: Timed out waiting for another request to unlock /log
Cannot wait here for another request to unlock /log
after a fatal error: 1
