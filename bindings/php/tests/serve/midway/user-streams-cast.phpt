--TEST--
A wrapper is asked for its descriptor as often as in PHP, and never by another request's fork
--EXTENSIONS--
pcntl
--FILE--
<?php
require __DIR__ . '/midway.inc';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Piped
{
    public $context;

    public function stream_open()
    {
        return true;
    }

    public function stream_cast()
    {
        fwrite(STDOUT, '?');
        return STDOUT;
    }
}
stream_wrapper_register('piped', Piped::class);
$select = function () {
    $streams = [fopen('piped://', 'w')];
    stream_select($none, $streams, $none, 1);
    fwrite(STDOUT, "\n");
};
$select();
Scope\serve($select, [], new Client(), new Scope\Instance());

$holder = begin(fn () => [fopen('piped://', 'w'), Fiber::suspend()]);
serve(fn () => ($child = pcntl_fork()) && pcntl_waitpid($child, $status));
finish($holder);
echo "forked\n";
?>
--EXPECT--
??
??
forked
