--TEST--
A filter that is being removed may close its stream, or drop it
--FILE--
<?php
require __DIR__ . '/../server.inc';

final class Closing extends php_user_filter
{
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        return PSFS_PASS_ON;
    }

    public function onClose(): void
    {
        ($this->params)();
    }
}
stream_filter_register('closing', Closing::class);

$removes = fn (Closure $end) => function () use ($end) {
    $stream = fopen('php://memory', 'w');
    stream_filter_remove(stream_filter_append($stream, 'closing', STREAM_FILTER_WRITE, function () use (&$stream, $end) {
        $end($stream);
    }));
    echo get_debug_type($stream);
};
together(closes: $removes(fclose(...)), drops: $removes(fn (&$stream) => $stream = null));
?>
--EXPECT--
closes: 200 [] resource (closed)
drops: 200 [] null
