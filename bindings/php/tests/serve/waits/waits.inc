<?php

// A loop on the interface that any server can use, and requests that run on it in instances.

require_once __DIR__ . '/../server.inc';
require_once __DIR__ . '/../../servers.inc';

final class Loop
{
    private static $stream;
    public static bool $isWatching = false;
    public static int $turns = 0;
    public static int $checks = 0;
    // The fibers that are the loop's, besides those that call serve().
    public static WeakMap $owned;

    public static function install(): void
    {
        Scope\share(self::class);
        self::$owned = new WeakMap();
        self::$stream = Scope\enable_waits(
            fn (bool $watch) => self::$isWatching = $watch,
            fn () => self::$owned[Fiber::getCurrent()] ?? null,
        );
    }

    public static function turn(float $seconds = 20): bool
    {
        [$read, $none] = [[self::$stream], null];
        $isReadable = @stream_select($read, $none, $none, (int) $seconds, (int) (fmod($seconds, 1) * 1e6));
        self::$turns++;
        $isReadable && Scope\resume_waits();
        return $isReadable !== 0;
    }

    public static function until(Closure $isDone): void
    {
        while (!$isDone()) {
            self::$isWatching && self::turn() || throw new Exception('Nothing will happen any more');
        }
    }
}

final class PatientClient implements Scope\Exchange
{
    public string $body = '';
    public bool $isAsleep = false;

    public function read(int $length): string
    {
        return '';
    }

    public function start(int $status, array $headers): void
    {
    }

    public function write(string $bytes): bool
    {
        $this->body .= $bytes;
        return true;
    }

    // Request::finish() resumes it.
    public function sleep(float $seconds): void
    {
        $this->isAsleep = true;
        try {
            Fiber::suspend();
        } finally {
            $this->isAsleep = false;
        }
    }
}

// What a function returned, or what it threw.
function outcome(Closure $function): mixed
{
    try {
        return $function();
    } catch (Throwable $error) {
        return $error::class . ': ' . $error->getMessage();
    }
}

// It starts at once, and runs until it first waits.
final class Request
{
    public readonly Fiber $fiber;
    public readonly PatientClient $client;
    public Scope $scope;
    public mixed $result = 'none';

    public function __construct(Closure $handler, public readonly ?Scope\Instance $instance = new Scope\Instance())
    {
        $run = function () use ($handler) {
            $this->scope = Scope::getCurrent();
            $this->result = outcome($handler);
        };
        $this->fiber = new Fiber(Scope\serve(...));
        $this->fiber->start($run, ['REQUEST_METHOD' => 'GET'], $this->client = new PatientClient(), $instance);
    }

    public function isWaiting(): bool
    {
        return $this->fiber->isSuspended();
    }

    public function finish(): mixed
    {
        while (!$this->fiber->isTerminated()) {
            Loop::until(fn () => $this->fiber->isTerminated() || $this->client->isAsleep);
            if ($this->client->isAsleep) {
                Loop::turn(0.001);
                $this->fiber->resume();
            }
        }
        return $this->client->body === '' ? $this->result : [$this->result, $this->client->body];
    }
}

function request(Closure $handler, ?Scope\Instance $instance = new Scope\Instance()): mixed
{
    return (new Request($handler, $instance))->finish();
}

// A fiber of the loop's inside a request. It starts at once.
final class Child
{
    public readonly Fiber $fiber;
    public mixed $result = 'none';

    public function __construct(Closure $body)
    {
        $this->fiber = new Fiber(function () use ($body) {
            $this->result = outcome($body);
        });
        Loop::$owned[$this->fiber] = true;
        $this->fiber->start();
    }

    public function join(): mixed
    {
        while (!$this->fiber->isTerminated()) {
            usleep(500);
        }
        return $this->result;
    }
}

// Whether the call let the loop take a turn, and its outcome.
function suspends(Closure $call): array
{
    $turns = Loop::$turns;
    $outcome = outcome($call);
    return [Loop::$turns > $turns, $outcome];
}

// A string that starts with `~` is a pattern.
function matches(mixed $actual, mixed $expected): bool
{
    if (is_array($actual) && is_array($expected)) {
        return array_keys($actual) === array_keys($expected) && !in_array(false, array_map('matches', $actual, $expected));
    }
    $isPattern = is_string($expected) && is_string($actual) && str_starts_with($expected, '~');
    return $isPattern ? preg_match($expected, $actual) === 1 : $actual === $expected;
}

function check(string $claim, mixed $actual, mixed $expected = true): void
{
    Loop::$checks++;
    if (!matches($actual, $expected)) {
        printf("FAILED %s\n  got      %s\n  expected %s\n", $claim, json_encode($actual), json_encode($expected));
    }
}

function report(string $subject): void
{
    printf("%s: %d checks\n", $subject, Loop::$checks);
    Loop::$checks = 0;
}

const CANCELLED = 'Scope\Cancelled: The scope was cancelled';
const FOREIGN = 'Error: Cannot use a connection that belongs to another instance';
const IN_TRANSACTION = "Error: Cannot use a connection inside another request's open transaction";
const BUSY = '~^Error: Cannot use a connection while another fiber waits on it~';

Loop::install();
