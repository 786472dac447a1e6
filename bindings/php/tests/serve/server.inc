<?php

// A server for tests: clients that record what they get, and a loop that takes turns.

require_once __DIR__ . '/../scopes.inc';

class Client implements Scope\Exchange
{
    public ?int $status = null;
    public array $headers = [];
    public string $body = '';
    public array $calls = [];
    // Called with a method's name and argument, before it takes effect. False means "gone".
    public ?Closure $before = null;

    public function __construct(private string $input = '', private bool $suspends = false)
    {
    }

    public function read(int $length): string
    {
        $this->note('read', $length);
        $piece = substr($this->input, 0, $length);
        $this->input = substr($this->input, strlen($piece));
        return $piece;
    }

    public function start(int $status, array $headers): void
    {
        $this->note('start', $status);
        [$this->status, $this->headers] = [$status, $headers];
    }

    public function write(string $bytes): bool
    {
        if (!$this->note('write', $bytes)) {
            return false;
        }
        $this->body .= $bytes;
        return true;
    }

    public function sleep(float $seconds): void
    {
        $this->note('sleep', $seconds);
    }

    public function show(string $name = 'response'): void
    {
        $headers = preg_grep('/^(X-Powered-By|Content-type: text\/html)/', $this->headers, PREG_GREP_INVERT);
        echo $name, ': ', $this->status ?? 'none', ' [', implode(' | ', $headers), '] ', rtrim($this->body), "\n";
    }

    private function note(string $method, mixed $argument): bool
    {
        $this->calls[] = $method;
        $result = $this->before?->__invoke($method, $argument);
        if ($this->suspends) {
            Fiber::suspend();
        }
        return $result !== false;
    }
}

final class StreamingClient extends Client implements Scope\StreamingExchange
{
}

function serve(Closure $handler, array $server = [], Client $client = new Client()): Client
{
    Scope\serve($handler, $server + ['REQUEST_METHOD' => 'GET'], $client);
    return $client;
}

// Starts a request in a fiber of its own.
function begin(Closure $handler, Client $client = new Client(), array $server = []): Fiber
{
    $fiber = new Fiber(serve(...));
    $fiber->start($handler, $server, $client);
    return $fiber;
}

// Runs the handlers interleaved, and prints each response.
function together(Closure ...$handlers): void
{
    $fibers = $clients = [];
    foreach ($handlers as $name => $handler) {
        $fibers[] = begin($handler, $clients[$name] = new Client());
    }
    finish(...$fibers);
    foreach ($clients as $name => $client) {
        $client->show($name);
    }
}

function post(string $body, string $type = 'application/x-www-form-urlencoded', string $method = 'POST'): array
{
    return ['REQUEST_METHOD' => $method, 'CONTENT_TYPE' => $type, 'CONTENT_LENGTH' => (string) strlen($body)];
}

const UPLOAD_TYPE = 'multipart/form-data; boundary=B';

function upload(string $content): string
{
    return "--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.txt\"\r\n\r\n$content\r\n--B--\r\n";
}
