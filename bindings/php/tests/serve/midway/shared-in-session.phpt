--TEST--
A shared array is written whole to a session while another request is suspended in writing it
--EXTENSIONS--
session
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('session.save_path', FOLDER);
ini_set('session.use_cookies', '0');

final class Price
{
    public function __serialize(): array
    {
        Fiber::suspend();
        return [];
    }
}
final class Tax
{
    public function __sleep(): array
    {
        Fiber::suspend();
        return [];
    }
}

foreach (['php', 'php_serialize'] as $format) {
    foreach ([new Price(), new Tax()] as $number => $slow) {
        $shop = (object) ['stock' => ['items' => [$slow]]];
        $write = fn ($id, $close) => function () use ($id, $close, $shop, $format) {
            session_id($id);
            session_start(['serialize_handler' => $format]);
            $_SESSION = ['shop' => [$shop]];
            $close && session_write_close();
        };
        finish(...array_map(fn ($handler) => begin($handler, new Client()), [
            $write('a', false), $write('b', true), $write('c', false),
        ]));
        foreach (glob(FOLDER . '/sess_?') as $file) {
            echo substr_count(file_get_contents($file), $slow::class);
            unlink($file);
        }
        echo "\n";
    }
}
?>
--EXPECT--
111
111
111
111
