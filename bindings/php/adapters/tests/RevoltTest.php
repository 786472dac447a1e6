<?php

namespace Scope\Adapters\Tests;

use Amp;
use Closure;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Revolt\EventLoop;
use Scope;

#[RunTestsInSeparateProcesses]
final class RevoltTest extends LoopTestCase
{
    protected function runLoop(): void
    {
        EventLoop::run();
    }

    protected function later(float $seconds, Closure $callback): mixed
    {
        return EventLoop::delay($seconds, $callback);
    }

    protected function watch(mixed $stream): Closure
    {
        $id = EventLoop::onReadable($stream, fn () => null);
        return fn () => EventLoop::cancel($id);
    }

    protected function cancel(mixed $timer): void
    {
        EventLoop::cancel($timer);
    }

    protected function pause(float $seconds): void
    {
        Amp\delay($seconds);
    }

    protected function waitForGood(): never
    {
        ($this->kept[] = EventLoop::getSuspension())->suspend();
    }

    protected function spawn(Closure $task): void
    {
        Amp\async($task);
    }

    protected function loop(): object
    {
        return EventLoop::getDriver();
    }

    public function testWithoutTheAdapterATaskLosesItsScope(): void
    {
        $this->loop();
        $this->request('a', fn () => Amp\async(fn () => $this->note('task')));
        EventLoop::run();
        $this->assertSame(['task' => 'root'], $this->seen);
    }

    public function testEveryKindOfCallbackRunsInItsScopeWithItsArguments(): void
    {
        Scope\Adapters\install();
        [$near, $far] = $this->socketPair();
        fwrite($far, 'x');
        $once = fn (string $event, mixed ...$expected) => function (string $id, ...$args) use ($event, $expected) {
            $this->assertSame($expected, $args);
            $this->note($event);
            EventLoop::cancel($id);
        };
        $registrations = [
            'queue' => fn () => EventLoop::queue($once('queue', 1, callback: 2), 'no id', 1, callback: 2),
            'defer' => fn () => EventLoop::defer($once('defer')),
            'delay' => fn () => EventLoop::delay(0, $once('delay')),
            'repeat' => fn () => EventLoop::repeat(0, $once('repeat')),
            'readable' => fn () => EventLoop::onReadable($near, $once('readable', $near)),
            'writable' => fn () => EventLoop::onWritable($near, $once('writable', $near)),
            'signal' => fn () => EventLoop::onSignal(SIGUSR1, $once('signal', SIGUSR1)),
        ];
        $names = array_keys($registrations);
        $scopes = array_map($this->request(...), $names, $registrations);
        EventLoop::defer(fn () => $this->assertTrue(posix_kill(getmypid(), SIGUSR1)));
        EventLoop::run();
        $this->assertEquals(array_combine($names, $names), $this->seen);
        $this->assertSame([], array_filter($scopes, fn ($scope) => $scope->get() !== null));
    }

    public function testEnablingFromAnotherScopeDoesNotMoveACallback(): void
    {
        Scope\Adapters\install();
        $this->request('a', fn () => EventLoop::disable(EventLoop::defer(fn () => $this->note('defer'))));
        $this->request('b', fn () => EventLoop::enable(EventLoop::getIdentifiers()[0]));
        EventLoop::run();
        $this->assertSame(['defer' => 'a'], $this->seen);
    }

    public function testHandlersOfASharedFutureRunInTheirOwnScopesOnlyWhenBound(): void
    {
        Scope\Adapters\install();
        $shared = new Amp\DeferredFuture();
        $this->request('a', function () use ($shared) {
            $shared->getFuture()->map(fn () => $this->note('plain'));
            $shared->getFuture()->map(Scope::getCurrent()->bind(fn () => $this->note('bound')));
            Amp\async(fn () => [$shared->getFuture()->await(), $this->note('await')]);
        });
        $this->request('b', fn () => EventLoop::defer(fn () => $shared->complete()));
        EventLoop::run();
        $this->assertEquals(['plain' => 'b', 'bound' => 'a', 'await' => 'a'], $this->seen);
    }

    public function testCancellingRemovesEveryKindOfCallbackAndFailsATaskThatHasNotStarted(): void
    {
        Scope\Adapters\install();
        [$near, $far] = $this->socketPair();
        $never = fn () => $this->fail('It ran');
        $scope = new Scope();
        $future = $scope->run(function () use ($near, $never) {
            EventLoop::defer($never);
            EventLoop::repeat(0, $never);
            EventLoop::onReadable($near, $never);
            EventLoop::onWritable($near, $never);
            EventLoop::onSignal(SIGUSR1, $never);
            Amp\async($never);
            return Amp\async($never);
        });
        Scope\cancel($scope);
        $this->assertSame([], EventLoop::getIdentifiers());
        $this->assertSame('cancelled', $this->quietly($future->await(...)));
        EventLoop::run();
    }

    public function testAResultThatComesAfterTheCancellationEndsNoLaterWait(): void
    {
        Scope\Adapters\install();
        [$scope, $shared] = [new Scope(), new Amp\DeferredFuture()];
        $scope->run(Amp\async(...), function () use (&$stale) {
            $this->seen[] = $this->quietly(($stale = EventLoop::getSuspension())->suspend(...));
            $next = EventLoop::getSuspension();
            EventLoop::defer(fn () => [$stale->resume('stale'), $next->resume('own')][0]);
            $this->seen[] = $next->suspend();
        });
        $other = (new Scope())->run(Amp\async(...), fn () => $shared->getFuture()->await());
        Amp\delay(0);
        $scope->run($shared->complete(...), 'for another scope');
        Scope\cancel($scope);
        $this->assertSame('for another scope', $other->await());
        EventLoop::run();
        $this->assertSame(['cancelled', 'own'], $this->seen);
    }

    public function testAHandlerThatCatchesItsCancellationAndWaitsOnIsStopped(): void
    {
        Scope\Adapters\install();
        $handler = function () {
            register_shutdown_function(fn () => $this->seen[] = 'shutdown');
            Scope\cancel(Scope::getCurrent());
            $this->seen[] = $this->quietly($this->waitForGood(...));
            $this->seen[] = $this->quietly($this->waitForGood(...));
        };
        Amp\async(Scope\serve(...), $handler, [], $this->createStub(Scope\Exchange::class))->await();
        $this->assertSame(['cancelled', 'shutdown'], $this->seen);
    }

    public function testAFiberThatNothingCanWakeIsCollected(): void
    {
        Scope\Adapters\install();
        $scope = $this->request('a', fn () => Amp\async(fn () => EventLoop::getSuspension()->suspend()));
        EventLoop::run();
        gc_collect_cycles();
        $this->assertNull($scope->get());
    }

    public function testAnUncaughtErrorNamesTheCallersClosure(): void
    {
        Scope\Adapters\install();
        foreach ([EventLoop::queue(...), EventLoop::defer(...)] as $register) {
            $this->request('a', fn () => $register(fn () => throw new \DomainException()));
            try {
                EventLoop::run();
                $this->fail('The error was lost');
            } catch (EventLoop\UncaughtThrowable $error) {
                $this->assertStringContainsString('defined in ' . __FILE__, $error->getMessage());
                $this->assertInstanceOf(\DomainException::class, $error->getPrevious());
            }
        }
    }

    public function testAnErrorHandlerThatIsPutBackKeepsItsScope(): void
    {
        Scope\Adapters\install();
        EventLoop::setErrorHandler(fn (\DomainException $error) => $this->note('outer'));
        $scope = $this->request('a', function () {
            $outer = EventLoop::getErrorHandler();
            EventLoop::setErrorHandler(fn (\DomainException $error) => $this->note('inner'));
            EventLoop::defer(fn () => throw new \DomainException());
            EventLoop::run();
            EventLoop::setErrorHandler($outer);
        });
        $this->request('b', fn () => EventLoop::defer(fn () => throw new \DomainException()));
        EventLoop::run();
        $this->assertSame(['inner' => 'a', 'outer' => 'root'], $this->seen);
        $this->assertNull($scope->get());
    }

    public function testARequestsCallbackThatReturnsAValueFailsThatRequestAlone(): void
    {
        Scope\Adapters\install();
        ini_set('error_log', '/dev/null');
        $handlers = [
            'returns' => function () {
                EventLoop::repeat(0, fn () => true);
                $this->seen['returns'] = $this->quietly(fn () => Amp\delay(60));
            },
            'other' => fn () => $this->seen['other'] = $this->quietly(fn () => Amp\delay(0.01)),
        ];
        foreach ($handlers as $handler) {
            Amp\async(Scope\serve(...), $handler, [], new SilentExchange());
        }
        EventLoop::run();
        $this->assertEquals(['returns' => 'cancelled', 'other' => 'finished'], $this->seen);
    }

    public function testAFailedFutureThatNobodyAwaitsIsReportedWithoutTheCollector(): void
    {
        Scope\Adapters\install();
        gc_disable();
        ini_set('zend.exception_ignore_args', '0');
        $this->request('a', fn () => Amp\async(fn () => throw new \DomainException()));
        $this->expectExceptionMessage('Unhandled future');
        EventLoop::run();
    }
}
