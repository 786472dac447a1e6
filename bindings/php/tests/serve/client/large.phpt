--TEST--
A gigabyte passes each way in bounded memory
--SKIPIF--
<?php
PHP_DEBUG && exit('skip too slow in a debug build');
?>
--INI--
memory_limit=16M
post_max_size=2G
upload_max_filesize=2G
--FILE--
<?php
const SIZE = 1 << 30;

$exchange = new class implements Scope\Exchange {
    public array $pieces = [];
    public int $zeroes = 0;
    public int $written = 0;

    public function read(int $length): string
    {
        if (count($this->pieces) > 1 || !$this->zeroes) {
            return array_shift($this->pieces) ?? '';
        }
        $this->zeroes -= $length = min($length, $this->zeroes);
        return str_repeat("\0", $length);
    }

    public function start(int $status, array $headers): void
    {
    }

    public function write(string $bytes): bool
    {
        $this->written += strlen($bytes);
        return true;
    }

    public function sleep(float $seconds): void
    {
    }
};

$exchange->pieces = ["--B\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n", "\r\n--B--\r\n"];
$exchange->zeroes = SIZE;
$server = ['REQUEST_METHOD' => 'POST', 'CONTENT_TYPE' => 'multipart/form-data; boundary=B'];
Scope\serve(fn () => readfile($_FILES['f']['tmp_name']), $server, $exchange);
var_dump($exchange->written === SIZE);

$exchange->zeroes = SIZE;
Scope\serve(fn () => stream_copy_to_stream(fopen('php://input', 'r'), fopen('php://output', 'w')), ['REQUEST_METHOD' => 'PUT'], $exchange);
var_dump($exchange->written === 2 * SIZE);
?>
--EXPECT--
bool(true)
bool(true)
