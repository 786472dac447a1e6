--TEST--
What a request leaves is unwound before its instance serves again
--INI--
display_errors=0
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $user = 'nobody';
    public static $kept = [];
}

function note(string $text): void
{
    fwrite(STDOUT, "  $text\n");
}

function leaving(string $name, Closure $handler, Client $client = new Client()): Scope\Instance
{
    echo "$name\n";
    $instance = new Scope\Instance();
    serve_in($instance, function () use ($handler) {
        App::$user = 'ada';
        $handler();
        echo 'answer';
    }, $client);
    note("$client->body, " . ($instance->isReusable() ? 'reusable' : 'spoiled'));
    return $instance;
}

function waits(): void
{
    try {
        Fiber::suspend();
        note('went on');
    } finally {
        echo 'too late for the client';
        note('finally, for ' . App::$user);
    }
}

function yields(): Generator
{
    try {
        yield 1;
        note('went on');
    } finally {
        note("generator's finally, for " . App::$user);
    }
}

function keep_started(Closure $body): void
{
    (App::$kept[] = new Fiber($body))->start();
}

leaving('a fiber', fn () => keep_started(waits(...)));
leaving('in an inner scope', fn () => (new Scope())->run(keep_started(...), waits(...)));
leaving('a generator', fn () => (App::$kept[] = yields())->current());
leaving('a delegating generator', fn () => (App::$kept[] = (fn () => yield from yields())())->current());
leaving('a fiber that iterates', fn () => keep_started(function () {
    foreach (yields() as $ignored) {
        waits();
    }
}));
$instance = leaving('unstarted', fn () => App::$kept = [new Fiber(waits(...)), yields()]);
serve_in($instance, fn () => [report_error(App::$kept[0]->start(...)), report_error(App::$kept[1]->current(...))])->show();

$client = new Client();
$client->before = function (string $method) use (&$parked) {
    if ($method === 'sleep' && $parked->isSuspended()) {
        try {
            $parked->resume();
        } catch (Scope\Cancelled) {
        }
    }
};
leaving('a loop resumes it, and its finally waits', function () use (&$parked) {
    ($parked = new Fiber(function () {
        try {
            Fiber::suspend();
        } finally {
            Fiber::suspend();
            note('done waiting');
        }
    }))->start();
}, $client);
note(implode(' ', $client->calls));

leaving('a fiber that will not end', fn () => keep_started(function () {
    try {
        Fiber::suspend();
    } catch (Scope\Cancelled) {
        Fiber::suspend();
    }
}));
leaving('a generator that will not end', fn () => (App::$kept[] = (function () {
    try {
        yield;
    } catch (Scope\Cancelled) {
        yield;
    }
})())->current());
leaving('a finally that throws', fn () => keep_started(function () {
    try {
        Fiber::suspend();
    } finally {
        throw new Exception();
    }
}));

$instance = leaving('a callback that is called all the same', function () use (&$callback) {
    $callback = Scope::getCurrent()->bind(fn () => note('callback sees ' . App::$user) ?? App::$user = 'callback');
});
$callback();
serve_in($instance, function () use ($callback) {
    App::$user = 'bob';
    $callback();
    note('request sees ' . App::$user);
});
echo 'the root sees ', App::$user, "\n";

$instance->run(fn () => keep_started(waits(...)));
serve_in($instance, fn () => null);
echo "boot's fiber lasts until close()\n";
$instance->close();
?>
--EXPECT--
a fiber
  finally, for ada
  answer, reusable
in an inner scope
  finally, for ada
  answer, reusable
a generator
  generator's finally, for ada
  answer, reusable
a delegating generator
  generator's finally, for ada
  answer, reusable
a fiber that iterates
  finally, for ada
  generator's finally, for ada
  answer, reusable
unstarted
  answer, reusable
response: 200 [] Scope\Cancelled: The scope was cancelled
Scope\Cancelled: The scope was cancelled
a loop resumes it, and its finally waits
  done waiting
  answer, reusable
  start write sleep sleep
a fiber that will not end
  answer, spoiled
a generator that will not end
  answer, spoiled
a finally that throws
  answer, spoiled
a callback that is called all the same
  answer, reusable
  callback sees ada
  callback sees nobody
  request sees bob
the root sees nobody
boot's fiber lasts until close()
too late for the client  finally, for bob
