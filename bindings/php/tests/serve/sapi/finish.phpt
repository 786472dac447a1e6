--TEST--
fastcgi_finish_request() ends the response, and the handler goes on whatever becomes of the client
--FILE--
<?php
require __DIR__ . '/../server.inc';

final class Finishing implements Scope\FinishableExchange
{
    public function __construct(private bool $isGone = false, private bool $throws = false)
    {
    }
    public function read(int $length): string
    {
        return '';
    }
    public function sleep(float $seconds): void
    {
    }
    public function start(int $status, array $headers): void
    {
        note("start $status");
    }
    public function write(string $bytes): bool
    {
        Fiber::suspend();
        note('write ' . (strlen($bytes) > 99 ? 'many' : $bytes));
        return !$this->isGone;
    }
    public function finish(): void
    {
        note('finish');
        $this->throws && throw new Exception('from finish()');
    }
}

function note(mixed $event): void
{
    $GLOBALS['events'][] = is_bool($event) ? json_encode($event) : $event;
}

function check(string $name, Closure $handler, Finishing $exchange = new Finishing()): void
{
    $GLOBALS['events'] = [];
    $fiber = new Fiber(Scope\serve(...));
    try {
        $fiber->start($handler, [], $exchange);
        finish($fiber);
    } catch (Exception $e) {
        note($e->getMessage());
    }
    echo "$name: ", implode(', ', $GLOBALS['events']), "\n";
}

$page = function (string $text = 'done') {
    register_shutdown_function(fn () => [print 'late', note('shutdown')]);
    ob_start(fn ($text) => strtoupper($text), 0, 0);
    echo $text;
    note(fastcgi_finish_request());
    echo str_repeat('more', 5000);
    flush();
    note(fastcgi_finish_request());
    note(headers_sent());
};
check('page', $page);
check('lost client', $page, new Finishing(isGone: true));
check('lost early', fn () => $page(str_repeat('x', 20000)), new Finishing(isGone: true));
check('throwing', $page, new Finishing(throws: true));
check('no body', function () {
    http_response_code(204);
    note(fastcgi_finish_request());
});
check('shutdown function', fn () => register_shutdown_function(fn () => [print 'bye', note(fastcgi_finish_request())]));
check('output handler', function () {
    ob_start(function ($text) {
        note(fastcgi_finish_request());
        return $text;
    });
    echo 'all';
});
check('child fiber', function () {
    echo 'done';
    $child = new Fiber(fn () => note(fastcgi_finish_request()));
    $child->start();
    finish($child);
    echo 'more';
});

$client = new Client();
serve(function () use ($client) {
    echo 'done';
    fastcgi_finish_request();
    note($client->body);
    echo ' and more';
}, [], $client);
echo 'plain Exchange: ', end($events), ', ', $client->body, "\n";

ob_start();
var_dump(fastcgi_finish_request(), ob_get_level());
?>
--EXPECT--
page: start 200, write DONE, finish, true, false, true, shutdown
lost client: start 200, write DONE, finish, true, false, true, shutdown
lost early: start 200, write many, finish, true, false, true, shutdown
throwing: start 200, write DONE, finish, true, false, true, shutdown, from finish()
no body: start 204, finish, true
shutdown function: start 200, write bye, finish, true
output handler: false, start 200, write all
child fiber: start 200, write done, finish, true
plain Exchange: done, done
bool(false)
int(1)
