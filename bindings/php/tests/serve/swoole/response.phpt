--TEST--
SwooleResponse gives Swoole the headers in its own form, and holds a body while it is short
--SKIPIF--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';
skip_unless_built();
?>
--FILE--
<?php

require __DIR__ . '/../../state/swoole/swoole.inc';

echo run_beside(['extension=' . test_extension('swoole_stand_in'), ...with_scope(), 'expose_php=0'], <<<'PHP'
    final class Reply
    {
        public $header;
        public $code = 200;

        public function status($code) { $this->code = $code; }
    }

    final class Holder extends Scope\SwooleResponse implements Scope\Exchange
    {
        public $written = 0;

        public function read(int $length): string { return ''; }
        public function sleep(float $seconds): void {}
        public function write(string $bytes): bool { $this->written += strlen($bytes); return $this->isStreaming = true; }
        public function held() { return strlen($this->held); }
    }

    function answer($method, $lines, ...$sizes)
    {
        $exchange = new Holder(new stdClass(), (object) ['server' => ['request_method' => $method]], $reply = new Reply());
        Scope\serve(function () use ($lines, $sizes) {
            foreach ($lines as $line) {
                header($line, false);
            }
            foreach ($sizes as $size) {
                echo str_repeat('x', $size);
            }
        }, ['REQUEST_METHOD' => $method], $exchange);
        echo $reply->code, ' ', json_encode($reply->header, JSON_UNESCAPED_SLASHES), " {$exchange->held()} $exchange->written\n";
    }

    answer('GET', ['A:  1', 'A: 2', 'A: 3', '7:', 'junk', 'transfer-ENCODING: chunked', 'content-TYPE: a/b'], 5);
    foreach (['HEAD', 'GET', 'HEAD'] as $method) {
        answer($method, ['content-length: 5', 'Content-Type: a/b'], 5);
    }
    answer('GET', ['HTTP/1.1 304 Not Modified']);
    answer('GET', ['Content-Type: a/b'], 30000, 30000);
    answer('GET', ['Content-Type: a/b'], 30000, 30000, 30000, 1);

    // Its constructor has not run.
    $bare = (new ReflectionClass(Holder::class))->newInstanceWithoutConstructor();
    $bare->start(404, ['Content-Length: 1', 5, []]);
    Scope\serve(fn () => print('abc'), [], $bare);
    echo $bare->held(), "\n";
    PHP);
?>
--EXPECT--
200 {"A":["1","2","3"],"7":"","Content-Type":"a/b"} 5 0
200 {"Content-Length":"5","Content-Type":"a/b"} 0 0
200 {"Content-Type":"a/b"} 5 0
200 {"Content-Length":"5","Content-Type":"a/b"} 0 0
304 {"Content-Type":""} 0 0
200 {"Content-Type":"a/b"} 60000 0
200 {"Content-Type":"a/b"} 60000 30001
3
