--TEST--
A FlushableExchange hears of each flush(), and not of full buffers or of the response's end
--FILE--
<?php
final class Holding implements Scope\FlushableExchange, Scope\FinishableExchange
{
    public function read(int $length): string
    {
        return '';
    }
    public function sleep(float $seconds): void
    {
    }
    public function start(int $status, array $headers): void
    {
        echo 'start ';
    }
    public function write(string $bytes): bool
    {
        return (bool) print strlen($bytes) . ' ';
    }
    public function finish(): void
    {
        echo 'finish ';
    }
    public function flush(): void
    {
        echo 'flush ';
        Fiber::suspend();
    }
}

$handlers = [
    'none' => fn () => print 'abc',
    'headers only' => fn () => flush(),
    'twice' => fn () => [print 'a', flush(), print 'bc', flush(), print 'def'],
    'after a full buffer' => fn () => [print str_repeat('x', 9000), flush()],
    'finished' => fn () => [print 'a', fastcgi_finish_request(), flush()],
    'in a shutdown function' => fn () => register_shutdown_function(fn () => [print 'a', flush()]),
    'beside another fiber' => function () {
        $child = new Fiber(fn () => [print 'a', flush()]);
        $child->start();
        echo 'bc';
        fastcgi_finish_request();
        $child->resume();
    },
];
foreach ($handlers as $name => $handler) {
    echo "$name: ";
    $fiber = new Fiber(Scope\serve(...));
    for ($fiber->start($handler, [], new Holding()); !$fiber->isTerminated(); $fiber->resume());
    echo "end\n";
}
?>
--EXPECT--
none: start 3 end
headers only: start flush end
twice: start 1 flush 2 flush 3 end
after a full buffer: start 9000 flush end
finished: start 1 finish end
in a shutdown function: start 1 flush end
beside another fiber: start 1 flush 2 finish end
