<?php

namespace Scope\Adapters\Tests;

use Closure;
use React\EventLoop\Loop;
use React\Promise\Deferred;
use React\Promise\Promise;
use React\Stream\WritableResourceStream;
use Scope;

use function React\Async\async;
use function React\Async\await;

/** What holds for ReactPHP on any loop. */
abstract class ReactTestCase extends LoopTestCase
{
    protected function runLoop(): void
    {
        Loop::run();
    }

    protected function later(float $seconds, Closure $callback): mixed
    {
        return Loop::addTimer($seconds, $callback);
    }

    protected function watch(mixed $stream): Closure
    {
        Loop::addReadStream($stream, fn () => null);
        return fn () => Loop::removeReadStream($stream);
    }

    protected function cancel(mixed $timer): void
    {
        Loop::cancelTimer($timer);
    }

    protected function pause(float $seconds): void
    {
        await(new Promise(fn ($resolve) => Loop::addTimer($seconds, fn () => $resolve(null))));
    }

    protected function waitForGood(): never
    {
        await($this->kept[] = new Promise(fn () => null));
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
        $this->install();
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

    public function testHandlersOfASharedPromiseRunInTheirOwnScopesOnlyWhenBound(): void
    {
        $this->install();
        $shared = new Deferred();
        $this->request('a', function () use ($shared) {
            $shared->promise()->then(fn () => $this->note('plain'));
            $shared->promise()->then(Scope::getCurrent()->bind(fn () => $this->note('bound')));
            async(fn () => [await($shared->promise()), $this->note('await')])();
        });
        $this->request('b', fn () => $shared->resolve(null));
        $this->assertSame(['plain' => 'b', 'bound' => 'a', 'await' => 'a'], $this->seen);
    }

    public function testCancellingRemovesTheScopesListenersButLetsAStreamFlush(): void
    {
        $this->install();
        [[$near, $far], [$shared, $peer]] = [$this->socketPair(), $this->socketPair()];
        $never = fn () => $this->fail('It ran');
        $stream = new WritableResourceStream($shared);
        Loop::addReadStream($peer, function () use ($peer) {
            $this->seen[] = fread($peer, 9);
            Loop::removeReadStream($peer);
        });
        $scope = $this->request('a', function () use ($near, $never, $peer, $stream) {
            Loop::futureTick($never);
            Loop::addPeriodicTimer(0, $never);
            Loop::addReadStream($near, $never);
            Loop::addWriteStream($near, $never);
            Loop::addSignal(SIGUSR1, $never);
            Loop::addReadStream($peer, $never);
            $stream->write('written');
        });
        Scope\cancel($scope->get());
        Loop::run();
        $this->assertSame([['written'], null], [$this->seen, $scope->get()]);
    }

    public function testCancellingLeavesASharedPromiseToTheOthers(): void
    {
        $this->install();
        $shared = new Deferred();
        $wait = fn (Deferred $for) => $this->note($this->quietly(fn () => await($for->promise())));
        $cancelled = $this->request('a', fn () => async($wait)($shared));
        $this->request('b', fn () => async($wait)($shared));
        $abandoned = $this->request('a', fn () => (new \Fiber(fn () => $wait(new Deferred())))->start());
        Scope\cancel($cancelled->get());
        Scope\cancel($abandoned->get());
        Loop::run();
        $shared->resolve(null);
        gc_collect_cycles();
        $this->assertSame([['cancelled' => 'a', 'finished' => 'b'], null], [$this->seen, $abandoned->get()]);
    }
}
