<?php

// The workloads of ./serve. Usage: serve-workloads.php NAME COUNT

declare(strict_types=1);

const FEW_VARIABLES = [
    'SERVER_PROTOCOL' => 'HTTP/1.1',
    'SERVER_NAME' => 'shop.example',
    'SERVER_PORT' => '443',
    'REMOTE_ADDR' => '192.0.2.77',
    'SCRIPT_NAME' => '/index.php',
    'REQUEST_METHOD' => 'GET',
    'REQUEST_URI' => '/hello?name=Ada&page=2',
    'QUERY_STRING' => 'name=Ada&page=2',
    'HTTP_HOST' => 'shop.example',
    'HTTP_USER_AGENT' => 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0',
];
const VARIABLES = FEW_VARIABLES + [
    'GATEWAY_INTERFACE' => 'CGI/1.1',
    'SERVER_SOFTWARE' => 'bench',
    'SERVER_ADDR' => '192.0.2.1',
    'REMOTE_PORT' => '51234',
    'HTTPS' => 'on',
    'DOCUMENT_ROOT' => '/srv/shop/public',
    'SCRIPT_FILENAME' => '/srv/shop/public/index.php',
    'REQUEST_SCHEME' => 'https',
    'HTTP_ACCEPT' => 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
    'HTTP_ACCEPT_LANGUAGE' => 'en-GB,en;q=0.5',
    'HTTP_ACCEPT_ENCODING' => 'gzip, deflate, br',
    'HTTP_CONNECTION' => 'keep-alive',
    'HTTP_REFERER' => 'https://shop.example/',
    'HTTP_COOKIE' => 'PHPSESSID=0123456789abcdef0123456789abcdef',
];

final class CountingExchange implements Scope\Exchange
{
    public string $input = '';
    public int $written = 0;

    public function read(int $length): string
    {
        [$piece, $this->input] = [$this->input, ''];
        return $piece;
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
}

function greet(): void
{
    header('Content-Type: text/plain');
    echo 'Hello, ', $_GET['name'], "\n";
}

/** @param array<string, string> $variables */
function requests(int $count, Closure $handler, array $variables = VARIABLES, string $form = ''): void
{
    $variables = $form === '' ? $variables : [
        'REQUEST_METHOD' => 'POST',
        'CONTENT_TYPE' => 'application/x-www-form-urlencoded',
        'CONTENT_LENGTH' => (string) strlen($form),
    ] + $variables;
    $exchange = new CountingExchange();
    for ($i = 0; $i < $count; $i++) {
        $exchange->input = $form;
        Scope\serve($handler, $variables, $exchange);
    }
    if ($exchange->written < $count * strlen("Hello, Ada\n")) {
        throw new LogicException('The requests were not answered');
    }
}

function sessions(int $count): void
{
    mkdir($folder = sys_get_temp_dir() . '/scope-bench-' . getmypid());
    ini_set('session.save_path', $folder);
    ini_set('session.gc_probability', '0');
    requests($count, function (): void {
        session_start();
        greet();
    });
    array_map(unlink(...), glob("$folder/*") ?: []);
    rmdir($folder);
}

function idle(): never
{
    for (;;) {
        Fiber::suspend();
    }
}

/** Makes $count switches, into a fiber that runs $wrap(idle) and back, from inside $outer. */
function switches(int $count, Closure $outer, Closure $wrap): void
{
    $fiber = new Fiber($wrap);
    $fiber->start(idle(...));
    $outer(function () use ($count, $fiber): void {
        for ($i = 0; $i < $count; $i += 2) {
            $fiber->resume();
        }
    });
}

function directly(Closure $body): void
{
    $body();
}

function in_request(Closure $body): void
{
    Scope\serve($body, VARIABLES, new CountingExchange());
}

function switches_after(int $count, Closure $prepare): void
{
    switches($count, directly(...), fn (Closure $body) => in_request(function () use ($prepare, $body): void {
        $prepare();
        $body();
    }));
}

[$name, $count] = [$argv[1] ?? '', (int) ($argv[2] ?? 0)];
$start = hrtime(true);
match ($name) {
    'small_get' => requests($count, fn (): int => print "Hello, $_GET[name]\n", FEW_VARIABLES),
    'browser_get' => requests($count, greet(...)),
    'form_post' => requests($count, greet(...), form: 'user=ada&city=London&age=36&tags[]=a&tags[]=b'),
    'session_get' => sessions($count),
    'megabyte' => requests($count, function (): void {
        for ($i = 0, $piece = str_repeat('x', 1024); $i < 1024; $i++) {
            echo $piece;
        }
    }),
    'plain_fibers' => switches($count, directly(...), directly(...)),
    'switch' => switches($count, in_request(...), in_request(...)),
    'switch_via_loop' => switches($count, directly(...), in_request(...)),
    'switch_with_ini' => switches_after($count, function (): void {
        ini_set('display_errors', '0');
        ini_set('precision', '10');
        ini_set('session.cookie_lifetime', '60');
    }),
    'switch_with_hidden' => switches_after($count, fn (): array => [strtok('a b', ' '), json_decode('{')]),
    default => throw new InvalidArgumentException("No workload is named $name"),
};
echo hrtime(true) - $start;
