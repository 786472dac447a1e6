--TEST--
The last work of a scope that a timer or a watcher kept alive can wait
--SKIPIF--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';
skip_without_swoole();
?>
--FILE--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';

$timers = [
    'after' => 'Swoole\Timer::after(1, fn () => null);',
    'skipped' => 'Swoole\Timer::after(1, fn () => null); Scope\cancel(Scope::getCurrent());',
    'defer' => 'Swoole\Event::defer(fn () => null);',
    'tick' => 'Swoole\Timer::tick(1, Swoole\Timer::clear(...));',
    'reader' => '$pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        Swoole\Event::add($pair[0], Swoole\Event::del(...));',
    'overlapping ticks' => 'Swoole\Timer::tick(1, function ($id) use (&$calls) {
        ++$calls < 2 ? Co::sleep(0.05) : Swoole\Timer::clear($id);
    });',
];
foreach ($timers as $name => $code) {
    with_swoole('Co\run(serve(...), function () {
        Scope\on_end(fn () => [Co::sleep(0.001), fwrite(STDOUT, "' . $name . ': ended\n")]);
        ' . $code . '
    }, [], new Client());');
}
?>
--EXPECT--
after: ended
skipped: ended
defer: ended
tick: ended
reader: ended
overlapping ticks: ended
