--TEST--
An AbortableExchange is told of a stop that came after the headers, and of no other
--INI--
display_errors=0
log_errors=1
error_log=/dev/null
output_buffering=0
--FILE--
<?php
final class Telling implements Scope\AbortableExchange, Scope\FinishableExchange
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
        echo "$status ";
    }
    public function write(string $bytes): bool
    {
        return (bool) print "$bytes ";
    }
    public function finish(): void
    {
        echo 'finish ';
    }
    public function abort(): void
    {
        echo 'abort ';
    }
}

$handlers = [
    'exit' => fn () => [print 'a', flush(), exit],
    'before the headers' => fn () => throw new Exception(),
    'exception' => fn () => [print 'a', flush(), throw new Exception()],
    'cancelled' => fn () => [print 'a', flush(), Scope\cancel(Scope::getCurrent())],
    'finished before' => fn () => [print 'a', fastcgi_finish_request(), throw new Exception()],
    'finished after' => fn () => [print 'a', register_shutdown_function('fastcgi_finish_request'), throw new Exception()],
    'fatal' => fn () => [print 'a', flush(), eval('function twice() {} function twice() {}')],
];
foreach ($handlers as $name => $handler) {
    echo "$name: ";
    Scope\serve($handler, [], new Telling());
    echo "end\n";
}
?>
--EXPECT--
exit: 200 a end
before the headers: 500 end
exception: 200 a abort end
cancelled: 200 a abort end
finished before: 200 a finish end
finished after: 200 a abort finish end
fatal: 200 a abort end
