--TEST--
SwooleResponse gives Swoole the headers in its own form, holds a body while it is short, and takes its query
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
        public function end($body) { echo "ended with $body\n"; }
    }

    final class Holder extends Scope\SwooleResponse
    {
        public $written = 0;

        public function read(int $length): string { return ''; }
        public function sleep(float $seconds): void {}
        public function write(string $bytes): bool { $this->written += strlen($bytes); return $this->isStreaming = true; }
        protected function conclude(?Throwable $error): void { echo 'concluded: ', $error?->getMessage() ?? $this->status, "\n"; }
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

    $request = (object) ['server' => ['request_uri' => '/a', 'query_string' => 'b=c', 'remote_port' => 7], 'header' => ['host' => 'Site:1']];
    $show = fn () => print("$_SERVER[REQUEST_URI] $_SERVER[SERVER_NAME] $_SERVER[REMOTE_PORT] $_SERVER[SERVER_PORT] $_GET[b]");
    Holder::answer($show, ['SERVER_PORT' => '443'], $request, $request, new Reply());
    Holder::answer(fn () => http_response_code(404), [], $request, new stdClass(), new Reply());
    Holder::answer($show, ['A' => []], $request, $request, new Reply());
    Holder::answer($show, [], $request, (object) ['header' => ['a' => 1]], new Reply());
    report_error(fn () => Scope\SwooleResponse::answer($show, [], $request, $request, new Reply()));

    final class Callback extends Scope\SwooleRequestCallback
    {
        public function __construct(protected ?Closure $handler, protected string $exchange, protected object $server = new stdClass())
        {
            $this->variables = ['SERVER_PORT' => '8080'];
        }

        protected function answer(object $request, object $response): void { echo "left to PHP\n"; }
    }

    (new Callback($show, Holder::class))($request, new Reply());
    (new Callback($show, Holder::class))((object) ['cookie' => ['a' => 1]], new Reply());
    (new Callback(null, Holder::class))($request, new Reply());
    (new Callback($show, Reply::class))($request, new Reply());

    // Its constructor has not run.
    $bare = (new ReflectionClass(Holder::class))->newInstanceWithoutConstructor();
    $bare->start(404, ['Content-Length: 1', 5, []]);
    Scope\serve(fn () => print('abc'), [], $bare);
    echo $bare->held(), "\n";
    PHP);

// Swoole's own parse stands for PHP's, unless that could differ.
$code = <<<'PHP'
    final class Reader extends Scope\SwooleResponse
    {
        public function read(int $length): string { return ''; }
        public function sleep(float $seconds): void {}
        public function write(string $bytes): bool { return true; }
        protected function conclude(?Throwable $error): void {}
    }

    $sent = ['a=1', 'a=1', 'a=1&b=2&c=3&d=4&e=5&f=6', 'a' . str_repeat('%5B]', 4)];
    foreach ($sent as $number => $query) {
        $request = (object) ['server' => ['query_string' => $query], 'get' => ['swoole' => $number]];
        Scope\serve(function () use (&$seen) {
            $seen[] = key($_GET) . (error_get_last() ? '!' : '');
            $_GET['changed'] = true;
        }, ['QUERY_STRING' => $number === 1 ? 'other=1' : $query], new Reader($request, $request, new stdClass()));
        count($request->get) === 1 || print('changed ');
    }
    echo implode(' ', $seen), "\n";
    PHP;
foreach (['max_input_vars=1000', 'max_input_vars=5', 'max_input_nesting_level=3', 'variables_order=PCS'] as $setting) {
    $settings = ['extension=' . test_extension('swoole_stand_in'), ...with_scope(), 'display_errors=0', 'log_errors=0', $setting];
    echo "$setting: ", run_beside($settings, $code);
}
?>
--EXPECT--
200 {"A":["1","2","3"],"7":"","Content-Type":"a/b"} 5 0
200 {"Content-Length":"5","Content-Type":"a/b"} 0 0
200 {"Content-Type":"a/b"} 5 0
200 {"Content-Length":"5","Content-Type":"a/b"} 0 0
304 {"Content-Type":""} 0 0
200 {"Content-Type":"a/b"} 60000 0
200 {"Content-Type":"a/b"} 60000 30001
ended with /a?b=c site 7 443 c
concluded: 404
concluded: Scope\SwooleResponse::answer(): Argument #2 ($variables) key "A" must be a string
concluded: A header must be a string or a list of strings
Error: Cannot instantiate abstract class Scope\SwooleResponse
ended with /a?b=c site 7 8080 c
left to PHP
left to PHP
left to PHP
3
max_input_vars=1000: swoole other swoole swoole
max_input_vars=5: swoole other a! a
max_input_nesting_level=3: swoole other swoole !
variables_order=PCS:
