<?php

namespace Scope\Adapters\Tests;

use Closure;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use React\Promise\Deferred;
use React\Promise\Promise;
use Scope;
use Scope\Adapters\React\ScopedLoop;

use function React\Async\async;
use function React\Async\await;

#[RunTestsInSeparateProcesses]
final class ReactTest extends LoopTestCase
{
    protected function runLoop(): void
    {
        Loop::run();
    }

    protected function later(float $seconds, Closure $callback): mixed
    {
        return Loop::addTimer($seconds, $callback);
    }

    protected function cancel(mixed $timer): void
    {
        Loop::cancelTimer($timer);
    }

    protected function pause(float $seconds): void
    {
        await(new Promise(fn ($resolve) => Loop::addTimer($seconds, fn () => $resolve(null))));
    }

    protected function spawn(Closure $task): void
    {
        async($task)();
    }

    protected function loop(): object
    {
        return Loop::get();
    }

    public function testWithoutTheAdapterATimerLosesItsScope(): void
    {
        $this->request('a', fn () => Loop::addTimer(0, fn () => $this->note('timer')));
        Loop::run();
        $this->assertSame(['timer' => 'root'], $this->seen);
    }

    public function testEveryKindOfListenerRunsInItsScopeAndCanBeRemoved(): void
    {
        Scope\Adapters\install();
        [$near, $far] = $this->socketPair();
        fwrite($far, 'x');
        $then = fn (string $event, Closure $remove) => fn ($subject) => [$this->note($event), $remove($subject)];
        $registrations = [
            'tick' => fn () => Loop::futureTick(fn () => $this->note('tick')),
            'timer' => fn () => Loop::addTimer(0, $then('timer', Loop::cancelTimer(...))),
            'periodic' => fn () => Loop::addPeriodicTimer(0, $then('periodic', Loop::cancelTimer(...))),
            'read' => fn () => Loop::addReadStream($near, $then('read', Loop::removeReadStream(...))),
            'write' => fn () => Loop::addWriteStream($near, $then('write', Loop::removeWriteStream(...))),
        ];
        $names = array_keys($registrations);
        $scopes = array_map($this->request(...), $names, $registrations);
        Loop::run();
        $this->assertEquals(array_combine($names, $names), $this->seen);
        $this->assertSame([], array_filter($scopes, fn ($scope) => $scope->get() !== null));
    }

    public function testSignalListenersAreAddedOnceAndRemovedFromAnyScope(): void
    {
        Scope\Adapters\install();
        $calls = 0;
        $first = function () use (&$calls) {
            $this->note('first ' . ++$calls);
        };
        $second = fn () => $this->note('second');
        $removed = [$this, 'fail'];
        $scope = $this->request('a', function () use ($first, $removed) {
            Loop::addSignal(SIGUSR1, $removed);
            Loop::addSignal(SIGUSR1, $first);
            Loop::addSignal(SIGUSR1, $first);
        });
        Loop::addSignal(SIGUSR1, $second);
        Loop::removeSignal(SIGUSR1, [$this, 'fail']);
        Loop::removeSignal(SIGUSR1, fn () => 'never added');
        $this->request('interrupted', fn () => [posix_kill(getmypid(), SIGUSR1), pcntl_signal_dispatch()]);
        Loop::removeSignal(SIGUSR1, $first);
        Loop::removeSignal(SIGUSR1, $second);
        $this->assertSame(['first 1' => 'a', 'second' => 'root'], $this->seen);
        $this->assertSame(SIG_DFL, pcntl_signal_get_handler(SIGUSR1));
        $this->assertNull($scope->get());
    }

    public function testHandlersOfASharedPromiseRunInTheirOwnScopesOnlyWhenBound(): void
    {
        Scope\Adapters\install();
        $shared = new Deferred();
        $this->request('a', function () use ($shared) {
            $shared->promise()->then(fn () => $this->note('plain'));
            $shared->promise()->then(Scope::getCurrent()->bind(fn () => $this->note('bound')));
            async(fn () => [await($shared->promise()), $this->note('await')])();
        });
        $this->request('b', fn () => $shared->resolve(null));
        $this->assertSame(['plain' => 'b', 'bound' => 'a', 'await' => 'a'], $this->seen);
    }

    public function testALoopOfOnesOwnCanBeWrapped(): void
    {
        Loop::set($own = new StreamSelectLoop());
        $this->assertSame($own, ScopedLoop::install($own)->inner);
        Scope\Adapters\install();
        $this->assertSame($own, Loop::get()->inner);
    }
}
