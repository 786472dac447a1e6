--TEST--
In Swoole's coroutines a request keeps its output and settings, and ends alone
--SKIPIF--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';
skip_without_swoole();
?>
--FILE--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';

with_swoole(<<<'PHP'
    function nap() { Co::sleep(0.001); }
    function until(Closure $isOver) { while (!$isOver()) { nap(); } }
    final class Sleeper { public function __serialize() { nap(); return [$this->a = new stdClass(), $this->a]; } public $a; }
    $handlers = [
        'buffer' => function () { ob_start(fn ($text) => strtoupper($text)); echo 'one '; nap(); echo 'two'; },
        'exit' => function () { try { nap(); exit('bye'); } catch (Throwable) { echo 'caught'; } },
        'child' => function () {
            ob_start();
            echo '<';
            foreach (['x', 'y'] as $name) {
                go(function () use ($name, &$parts) { ob_start(); echo $name; nap(); echo $name; $parts[] = ob_get_clean(); });
            }
            go(function () { defer(fn () => print(' deferred')); echo 'direct'; });
            until(function () use (&$parts) { return count($parts ?? []) === 2; });
            sort($parts);
            echo ' ', implode($parts), '>';
        },
        'capture' => fn () => print(strrev(Scope\capture(function () { echo 'ab'; nap(); echo 'c'; }))),
        'child exits' => function () { go(function () { nap(); exit('from the child'); }); until(fn () => false); },
        'child throws' => function () { go(fn () => throw new Exception()); until(fn () => false); },
        'timer' => function () {
            $_GET['own'] = 'own';
            Swoole\Timer::after(1, function () use (&$done) { $done = print($_GET['own']); });
            until(function () use (&$done) { return $done; });
        },
        'cancelled' => function () {
            Swoole\Timer::tick(1, fn () => print('never'));
            go(function () use (&$done) { try { until(fn () => false); } finally { $done = print('child unwound, '); } });
            Scope\cancel(Scope::getCurrent());
            try { nap(); } catch (Scope\Cancelled) { until(function () use (&$done) { return $done; }); echo 'told'; }
        },
        'sleepers' => function () {
            $unwound = 0;
            $sleep = function () use (&$unwound) { try { Co::sleep(3600); } catch (Scope\Cancelled) { $unwound++; } };
            go($sleep);
            go(fn () => [go($sleep), (new Co\Channel())->pop()]);
            (new Scope())->run(go(...), $sleep);
            Swoole\Timer::after(1, fn () => Scope\cancel(Scope::getCurrent()));
            $sleep();
            until(function () use (&$unwound) { return $unwound === 4; });
            echo 'all woken';
        },
        'stopped asleep' => function () { Swoole\Timer::after(1, fn () => exit('bye')); Co::sleep(3600); },
        'quiet' => function () { error_reporting(E_ERROR); @nap(); echo error_reporting(); },
        'loud' => function () { error_reporting(E_NOTICE); nap(); nap(); echo error_reporting(); },
        'serialize' => fn () => print(serialize(new Sleeper())),
        'serialize too' => fn () => print(serialize(new Sleeper())),
        'sort' => function () { $list = [2, 3, 1]; usort($list, fn ($a, $b) => nap() ?? $a <=> $b); echo implode($list); },
        'sort too' => function () { $list = [2, 3, 1]; usort($list, fn ($a, $b) => nap() ?? $b <=> $a); echo implode($list); },
        'fatal' => function () { Co::sleep(0.005); str_repeat('x', 1 << 40); },
    ];
    $level = error_reporting();
    Co\run(function () use ($handlers, &$clients) {
        foreach ($handlers as $name => $handler) {
            go(serve(...), $handler, [], $clients[$name] = new Client());
        }
        ob_start();
        echo "the server's own buffer\n";
        nap();
        try { exit(); } catch (Swoole\ExitException) { echo "the server's exit is Swoole's\n"; }
    });
    array_map(fn ($client, $name) => $client->show($name), $clients, array_keys($clients));
    var_dump(error_reporting() === $level);
    PHP, 'display_errors=0', 'error_log=/dev/null');
?>
--EXPECT--
the server's own buffer
the server's exit is Swoole's
buffer: 200 [] ONE TWO
exit: 200 [] bye
child: 200 [] <direct deferred xxyy>
capture: 200 [] cba
child exits: 200 [] from the child
child throws: 500 [] 
timer: 200 [] own
cancelled: 500 [] child unwound, told
sleepers: 500 [] all woken
stopped asleep: 200 [] bye
quiet: 200 [] 1
loud: 200 [] 8
serialize: 200 [] O:7:"Sleeper":2:{i:0;O:8:"stdClass":0:{}i:1;r:2;}
serialize too: 200 [] O:7:"Sleeper":2:{i:0;O:8:"stdClass":0:{}i:1;r:2;}
sort: 200 [] 123
sort too: 200 [] 321
fatal: 500 [] 
bool(true)
