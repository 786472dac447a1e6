<?php

namespace Scope\Adapters\Tests;

use Amp;
use Closure;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use React\Promise\Promise;
use Revolt\EventLoop;
use Scope;
use Scope\Adapters\React\ScopedLoop;

use function React\Async\async;
use function React\Async\await;

/** What a request of an instance leaves on a real loop. */
#[RunTestsInSeparateProcesses]
final class InstanceTest extends TestCase
{
    private static string $user = 'nobody';

    /** @var list<string> */
    private array $events = [];

    public static function pause(float $seconds): void
    {
        await(new Promise(fn ($resolve) => Loop::addTimer($seconds, $resolve)));
    }

    #[TestWith([false])]
    #[TestWith([true])]
    public function testReactTimersAndFibersAreGoneBeforeTheNextUser(bool $isOnRevolt): void
    {
        $isOnRevolt || ScopedLoop::install(new StreamSelectLoop());
        $this->serveTwoUsers(function (): void {
            Loop::addPeriodicTimer(0.001, fn () => $this->note('timer'));
            Loop::futureTick(fn () => $this->note('tick'));
            async(fn () => $this->waitAndCleanUp(self::pause(...)))()->then(null, fn () => null);
        });
    }

    public function testSoAreAmpsTasks(): void
    {
        $this->serveTwoUsers(function (): void {
            Amp\async($this->waitAndCleanUp(...), Amp\delay(...))->ignore();
            Amp\delay(0);
            EventLoop::repeat(0.001, fn () => $this->note('timer'));
        });
    }

    private function note(string $event): void
    {
        $this->events[] = "$event for " . self::$user;
    }

    private function waitAndCleanUp(Closure $wait): void
    {
        try {
            $wait(60);
            $this->note('went on');
        } finally {
            $wait(0.005);
            $this->note('cleaned up');
        }
    }

    private function serveTwoUsers(Closure $leave): void
    {
        Scope\Adapters\install();
        $instance = new Scope\Instance();
        $exchange = new SilentExchange();
        (new \Fiber(function () use ($instance, $exchange, $leave): void {
            Scope\serve(fn () => [self::$user = 'ada', $leave()], [], $exchange, $instance);
            Scope\serve(fn () => [self::$user = 'bob', self::pause(0.02), $this->note('done')], [], $exchange, $instance);
        }))->start();
        Loop::run();
        $this->assertSame(['cleaned up for ada', 'done for bob'], $this->events);
        $this->assertTrue($instance->isReusable());
    }
}
