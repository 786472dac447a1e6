<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use Scope;
use Scope\Adapters\React\ScopedLoop;

/** ReactPHP on its own loop, as in a project without Revolt. */
#[RunTestsInSeparateProcesses]
final class ReactTest extends ReactTestCase
{
    private ?StreamSelectLoop $own = null;

    protected function install(): void
    {
        ScopedLoop::install($this->own ??= new StreamSelectLoop());
        Scope\Adapters\install();
    }

    public function testSignalListenersAreAddedOnceAndRemovedFromAnyScope(): void
    {
        $this->install();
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

    public function testALoopOfOnesOwnCanBeWrapped(): void
    {
        Loop::set($own = new StreamSelectLoop());
        $this->assertSame($own, ScopedLoop::install($own)->inner);
        Scope\Adapters\install();
        $this->assertSame($own, Loop::get()->inner);
    }
}
