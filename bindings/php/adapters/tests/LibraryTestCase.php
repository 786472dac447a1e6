<?php

namespace Scope\Adapters\Tests;

use Amp;
use Closure;
use PHPUnit\Framework\TestCase;
use React;
use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use Revolt\EventLoop;
use Scope;
use Scope\Adapters\React\ScopedLoop;

/** Runs a library's tests on Revolt and on ReactPHP's own loop. */
abstract class LibraryTestCase extends TestCase
{
    private bool $onRevolt = true;

    public static function loops(): array
    {
        return ['Revolt' => [true], 'ReactPHP' => [false]];
    }

    protected function install(bool $onRevolt = true): void
    {
        $this->onRevolt = $onRevolt;
        $onRevolt || ScopedLoop::install(new StreamSelectLoop());
        Scope\Adapters\install();
    }

    protected function pause(float $seconds = 0.001): void
    {
        $this->onRevolt
            ? Amp\delay($seconds)
            : React\Async\await(new React\Promise\Promise(fn ($done) => $this->later($seconds, fn () => $done(null))));
    }

    protected function later(float $seconds, Closure $callback): void
    {
        $call = function () use ($callback) {
            $callback();
        };
        $this->onRevolt ? EventLoop::delay($seconds, $call) : Loop::addTimer($seconds, $call);
    }

    /** Starts $task, and returns a closure that awaits its result. */
    protected function spawn(Closure $task): Closure
    {
        if ($this->onRevolt) {
            return Amp\async($task)->await(...);
        }
        $promise = React\Async\async($task)();
        return fn () => React\Async\await($promise);
    }

    /** Runs $task at once for each name, in a scope of its own, and then the rest of the loop. */
    protected function inScopes(array $names, Closure $task): void
    {
        $this->finish(array_map(fn ($name) => (new Scope())->run($this->spawn(...), fn () => $task($name)), $names));
    }

    /** The same as requests. Returns their bodies by name. */
    protected function inRequests(array $names, Closure $handler): array
    {
        $bodies = array_fill_keys($names, '');
        $waits = [];
        foreach ($names as $name) {
            $exchange = $this->createStub(Scope\Exchange::class);
            $exchange->method('write')->willReturnCallback(function (string $bytes) use (&$bodies, $name) {
                $bodies[$name] .= $bytes;
                return true;
            });
            $waits[] = $this->spawn(fn () => Scope\serve(fn () => $handler($name), [], $exchange));
        }
        $this->finish($waits);
        return $bodies;
    }

    private function finish(array $waits): void
    {
        Loop::run();
        array_map(fn ($wait) => $wait(), $waits);
    }
}
