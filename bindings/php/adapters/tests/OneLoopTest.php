<?php

namespace Scope\Adapters\Tests;

use Amp;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use PHPUnit\Framework\Attributes\TestWith;
use React\EventLoop\Loop;
use React\Promise\Deferred;
use Revolt\EventLoop;
use Scope\Adapters\React\ScopedLoop;

use function React\Async\await;

/** ReactPHP on Revolt's loop, as in a project that has both. */
#[RunTestsInSeparateProcesses]
final class OneLoopTest extends ReactTestCase
{
    #[TestWith([[Loop::class, 'run']])]
    #[TestWith([[EventLoop::class, 'run']])]
    public function testRunningEitherLoopRunsBoth(array $run): void
    {
        // All that the HTTP server calls.
        ScopedLoop::install();
        $mixed = fn (string $name) => function () use ($name) {
            Amp\delay(0.001);
            $this->pause(0.001);
            Amp\async($this->pause(...), 0)->await();
            $this->note($name);
        };
        $this->request('a', fn () => $this->spawn($mixed('react')));
        $this->request('b', fn () => Amp\async($mixed('amp')));
        $this->request('c', fn () => Loop::futureTick($mixed('tick')));
        $run();
        $this->assertEquals(['react' => 'a', 'amp' => 'b', 'tick' => 'c'], $this->seen);
    }

    public function testMainCanWaitInEitherLibraryForTheOther(): void
    {
        $this->install();
        [$promised, $future] = [new Deferred(), new Amp\DeferredFuture()];
        EventLoop::delay(0.001, fn () => $promised->resolve('from Revolt'));
        $this->assertSame('from Revolt', await($promised->promise()));
        Loop::addTimer(0.001, fn () => $future->complete('from ReactPHP'));
        $this->assertSame('from ReactPHP', $future->getFuture()->await());
    }

    public function testResolvingAPromiseRunsNoOtherCallbackOfTheLoop(): void
    {
        $this->install();
        $promised = new Deferred();
        Amp\async(fn () => await($promised->promise()));
        Loop::futureTick(function () use ($promised) {
            EventLoop::queue(fn () => $this->seen[] = 'other');
            $promised->resolve(null);
            $this->seen[] = 'resolver';
        });
        Loop::run();
        $this->assertSame(['resolver', 'other'], $this->seen);
    }

    public function testASignalListenerRunsInItsScope(): void
    {
        $this->install();
        $listener = function (int $signal) use (&$listener) {
            $this->note("signal $signal");
            Loop::removeSignal($signal, $listener);
        };
        $this->request('a', fn () => Loop::addSignal(SIGUSR1, $listener));
        Loop::futureTick(fn () => posix_kill(getmypid(), SIGUSR1));
        Loop::run();
        $this->assertSame(['signal ' . SIGUSR1 => 'a'], $this->seen);
    }

    public function testAListenersExceptionLeavesRunAsItself(): void
    {
        $this->install();
        Loop::futureTick(fn () => throw new \DomainException());
        $this->expectException(\DomainException::class);
        Loop::run();
    }

    #[TestWith(['React\EventLoop\Loop::addTimer(0, $print);', 'ran'])]
    #[TestWith(['React\EventLoop\Loop::addTimer(0, $print); React\EventLoop\Loop::stop();', ''])]
    #[TestWith(['Revolt\EventLoop::defer($print);', ''])]
    public function testOnlyAReactProgramRunsAtShutdown(string $code, string $expected): void
    {
        $script = 'require $argv[1]; Scope\Adapters\install(); $print = function () { echo "ran"; };' . $code;
        $command = [PHP_BINARY, '-d', 'error_reporting=1', '-r', $script, __DIR__ . '/../vendor/autoload.php'];
        $this->assertSame($expected, (string) shell_exec(implode(' ', array_map(escapeshellarg(...), $command))));
    }
}
