--TEST--
Those who wait for a lock ask seldom while it is held, and the next asks soon once it has been passed on
--FILE--
<?php
require __DIR__ . '/midway.inc';

$pauses = [];
function contend(string $name, string $file = 'lock'): Fiber
{
    $client = new Client();
    $client->before = function (string $method, mixed $seconds) use ($name) {
        if ($method === 'sleep') {
            $GLOBALS['pauses'][$name] = round($seconds * 1000, 2);
            Fiber::suspend();
        }
    };
    return begin(function () use ($name, $file) {
        flock($lock = fopen(FOLDER . "/$file", 'c'), LOCK_EX);
        $GLOBALS['pauses'][$name] = 'holds';
        Fiber::suspend();
    }, $client);
}

function turn(string $title, array $fibers, int $times = 1): void
{
    while ($times--) {
        array_map(fn (Fiber $fiber) => $fiber->resume(), $fibers);
    }
    echo "$title: ", json_encode($GLOBALS['pauses']), "\n";
}

[$holder, $other] = [contend('holder'), contend('other', 'elsewhere')];
$pauses = [];
$waiters = [contend('a'), contend('b'), contend('c'), contend('d'), contend('apart', 'elsewhere')];
turn('held', $waiters, 30);
finish($holder);
turn('passed on', $waiters);
unset($waiters[0], $waiters[1], $pauses['a'], $pauses['b']);
turn('two were dropped', $waiters);
finish($other, ...$waiters);
?>
--EXPECT--
held: {"a":50,"b":50,"c":50,"d":50,"apart":50}
passed on: {"a":"holds","b":1,"c":50,"d":50,"apart":50}
two were dropped: {"c":"holds","d":1,"apart":50}
