<?php

namespace Scope\Adapters\Tests;

use Closure;
use PHPUnit\Framework\TestCase;
use Scope;
use WeakReference;

/** What both adapters promise. Each test has a process of its own, because a loop is process-wide. */
abstract class LoopTestCase extends TestCase
{
    protected array $seen = [];
    protected array $kept = [];

    abstract protected function runLoop(): void;

    abstract protected function later(float $seconds, Closure $callback): mixed;

    abstract protected function cancel(mixed $timer): void;

    /** Waits for $stream to be readable, until the closure that it returns is called. */
    abstract protected function watch(mixed $stream): Closure;

    /** Suspends the caller, which may be {main}. */
    abstract protected function pause(float $seconds): void;

    abstract protected function waitForGood(): never;

    abstract protected function spawn(Closure $task): void;

    abstract protected function loop(): object;

    protected function install(): void
    {
        Scope\Adapters\install();
    }

    /** Runs $code in a new scope that note() knows by $name. */
    protected function request(string $name, Closure $code): WeakReference
    {
        $scope = new Scope();
        $scope->run(function () use ($name, $code) {
            $_GET['name'] = $name;
            $code();
        });
        return WeakReference::create($scope);
    }

    protected function note(string $event): void
    {
        $this->seen[$event] = Scope::getCurrent() === Scope::getRootScope() ? 'root' : $_GET['name'];
    }

    protected function quietly(Closure $wait): string
    {
        try {
            $wait();
            return 'finished';
        } catch (Scope\Cancelled) {
            return 'cancelled';
        }
    }

    protected function socketPair(): array
    {
        return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    }

    public function testTasksKeepTheirScopeAcrossSuspensions(): void
    {
        $this->install();
        $expected = [];
        foreach (range(1, 20) as $n) {
            $expected += ["start $n" => "r$n", "child $n" => "r$n", "end $n" => "r$n"];
            $this->request("r$n", fn () => $this->spawn(function () use ($n) {
                $this->note("start $n");
                $this->pause($n % 3 / 1000);
                $this->spawn(function () use ($n) {
                    $this->pause($n % 2 / 1000);
                    $this->note("child $n");
                });
                $this->pause(0);
                $this->note("end $n");
            }));
        }
        $this->runLoop();
        $this->assertEquals($expected, $this->seen);
    }

    public function testABoundCallbackKeepsItsOwnScope(): void
    {
        $this->install();
        $this->request('a', function () {
            $this->later(0, Scope::getRootScope()->bind(fn () => $this->note('timer')));
            $this->spawn(Scope::getRootScope()->bind(fn () => $this->note('task')));
        });
        $this->runLoop();
        $this->assertEquals(['timer' => 'root', 'task' => 'root'], $this->seen);
    }

    public function testTheLoopIsTheRootsWhoeverInstallsAndRunsIt(): void
    {
        $installer = $this->request('installer', $this->install(...));
        $this->later(0, fn () => $this->note('during run'));
        $runner = $this->request('runner', $this->runLoop(...));
        $this->later(0, fn () => $this->note('during await'));
        $waiter = $this->request('waiter', function () {
            $this->pause(0.001);
            $this->note('after await');
        });
        $this->assertEquals(['during run' => 'root', 'during await' => 'root', 'after await' => 'waiter'], $this->seen);
        $this->assertSame([null, null, null], [$installer->get(), $runner->get(), $waiter->get()]);
    }

    public function testAScopeIsFreedWithoutTheCollectorWhileTheLoopGoesOn(): void
    {
        $this->install();
        gc_disable();
        $kept = [];
        $scopes = [
            'task' => $this->request('a', fn () => $this->spawn(fn () => $this->pause(0))),
            'fired' => $this->request('b', function () use (&$kept) {
                $kept[] = $this->later(0, fn () => null);
            }),
            'cancelled' => $this->request('c', function () use (&$kept) {
                $this->cancel($kept[] = $this->later(60, fn () => null));
            }),
        ];
        $this->assertNotNull($scopes['fired']->get());
        $this->later(0, fn () => $this->spawn(function () use ($scopes) {
            $this->pause(0.002);
            $this->pause(0.002);
            $this->seen = array_map(fn ($scope) => $scope->get(), $scopes);
        }));
        $this->runLoop();
        $this->assertSame(['task' => null, 'fired' => null, 'cancelled' => null], $this->seen);
    }

    public function testATasksSessionIsWrittenAndUnlockedWhileTheLoopGoesOn(): void
    {
        $this->install();
        gc_disable();
        $folder = sys_get_temp_dir();
        $path = "$folder/sess_" . $id = bin2hex(random_bytes(16));
        $scope = $this->request('a', fn () => $this->spawn(function () use ($folder, $id) {
            session_id($id);
            session_start(['save_path' => $folder, 'use_cookies' => 0, 'cache_limiter' => '', 'use_strict_mode' => 0]);
            $this->pause(0);
            $_SESSION['n'] = 1;
        }));
        $this->spawn(function () use ($scope, $path) {
            for ($turn = 0; $turn < 100 && $scope->get() !== null; $turn++) {
                $this->pause(0.001);
            }
            $this->seen = [file_get_contents($path), flock(fopen($path, 'r'), LOCK_EX | LOCK_NB)];
        });
        $this->runLoop();
        unlink($path);
        $this->assertSame(['n|i:1;', true], $this->seen);
    }

    public function testExitInATaskOrATimerEndsItsOwnRequestAlone(): void
    {
        $this->install();
        $exchange = $this->createStub(Scope\Exchange::class);
        $exchange->method('write')->willReturnCallback(fn (string $bytes) => (bool) $this->seen[] = $bytes);
        $handler = function () {
            ob_start();
            $exit = static function () {
                exit($_GET['in']);
            };
            match ($_GET['in']) {
                'task' => $this->spawn($exit),
                'timer' => $this->later(0, $exit),
                'none' => null,
            };
            $this->pause(0.001);
            $this->pause(0.001);
            echo 'went on';
        };
        foreach (['task', 'timer', 'none'] as $in) {
            $server = ['REQUEST_METHOD' => 'GET', 'QUERY_STRING' => "in=$in"];
            $this->spawn(fn () => Scope\serve($handler, $server, $exchange));
        }
        $this->runLoop();
        $this->assertEqualsCanonicalizing(['task', 'timer', 'went on'], $this->seen);
    }

    public function testCancellingWakesWhatWaitsAndRemovesTheTimers(): void
    {
        $this->install();
        gc_disable();
        $reason = new \DomainException();
        $task = fn (string $name) => function () use ($name, $reason) {
            try {
                $this->pause(60);
            } catch (Scope\Cancelled $cancelled) {
                $this->assertSame($reason, $cancelled->getPrevious());
                throw $cancelled;
            } finally {
                $this->pause(0.001);
                $this->note($name);
            }
        };
        $scope = $this->request('a', function () use ($task) {
            $this->spawn(fn () => $this->quietly($task('task')));
            (new \Fiber($task('fiber')))->start();
            $this->later(60, fn () => $this->note('timer'));
        });
        $this->request('b', fn () => $this->spawn(function () use ($scope, $reason) {
            $this->pause(0.001);
            Scope\cancel($scope->get(), $reason);
            $this->pause(0.001);
            $this->note('neighbour');
        }));
        $this->runLoop();
        $this->assertEquals(['task' => 'a', 'fiber' => 'a', 'neighbour' => 'b'], $this->seen);
        gc_collect_cycles();
        $this->assertNull($scope->get());
    }

    public function testCancellingWakesMainAndATaskThatWaitsInAnotherScope(): void
    {
        $this->install();
        $scope = new Scope();
        $inOther = fn () => $this->quietly(fn () => (new Scope())->run($this->pause(...), 0.1));
        $scope->run($this->spawn(...), fn () => $this->seen['task'] = $inOther());
        $this->later(0, fn () => Scope\cancel($scope));
        $this->seen['main'] = $this->quietly(fn () => $scope->run($this->pause(...), 60));
        $this->pause(0.002);
        $this->assertEquals(['task' => 'cancelled', 'main' => 'cancelled'], $this->seen);
    }

    public function testATaskThatCancelsItsOwnScopeIsToldOnceAtItsNextWait(): void
    {
        $this->install();
        $this->request('a', fn () => $this->spawn(function () {
            Scope\cancel(Scope::getCurrent());
            $this->seen[] = $this->quietly(fn () => $this->pause(0.001));
            $this->seen[] = $this->quietly(fn () => $this->pause(0.005));
        }));
        $this->runLoop();
        $this->assertSame(['cancelled', 'finished'], $this->seen);
    }

    public function testARequestThatClosesAStreamThatItWatchesFailsAlone(): void
    {
        $this->install();
        ini_set('error_log', '/dev/null');
        $handler = function (bool $closes) {
            $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $unwatch = $this->watch($pair[0]);
            $closes && fclose($pair[0]);
            $this->seen[$closes ? 'closes' : 'other'] = $this->quietly(fn () => $this->pause($closes ? 60 : 0.01));
            $unwatch();
        };
        foreach ([false, true] as $closes) {
            $this->spawn(fn () => Scope\serve(fn () => $handler($closes), [], new SilentExchange()));
        }
        $this->runLoop();
        $this->assertEquals(['closes' => 'cancelled', 'other' => 'finished'], $this->seen);
    }

    public function testAValueThatFailsToEndFailsItsRequestAlone(): void
    {
        $this->install();
        ini_set('error_log', $log = tempnam(sys_get_temp_dir(), 'log'));
        ini_set('display_errors', '0');
        $values = new Scope\Adapters\PerScope(fn () => $_GET['in'], fn ($in) => throw new \DomainException("ending $in"));
        $handler = function () use ($values) {
            match ($_GET['in']) {
                'late' => $this->later(0, fn () => $values->get()),
                'inner' => (new Scope())->run($this->later(...), 0, fn () => [$_GET['in'] = 'inner', $values->get()]),
                'none' => null,
            };
            $_GET['in'] === 'late' || $this->pause($_GET['in'] === 'none' ? 0.01 : 60);
        };
        foreach (['late', 'inner', 'none'] as $in) {
            $exchange = $this->createStub(Scope\Exchange::class);
            $exchange->method('start')->willReturnCallback(fn (int $status) => $this->seen[$in] = $status);
            $this->spawn(fn () => Scope\serve($handler, ['QUERY_STRING' => "in=$in"], $exchange));
        }
        $this->runLoop();
        $logged = file_get_contents($log);
        unlink($log);
        $this->assertEquals(['late' => 200, 'inner' => 500, 'none' => 200], $this->seen);
        $this->assertStringContainsString('ending late', $logged);
        $this->assertStringContainsString('ending inner', $logged);
    }

    public function testAnExceptionInARequestsCallbackFailsThatRequestAlone(): void
    {
        $this->install();
        ini_set('error_log', $log = tempnam(sys_get_temp_dir(), 'log'));
        ini_set('display_errors', '0');
        $handler = function () {
            $throw = fn () => throw new \DomainException("from the $_GET[in]");
            match ($_GET['in']) {
                'timer' => $this->later(0, $throw),
                'inner' => (new Scope())->run($this->later(...), 0, fn () => throw new \DomainException('from inside')),
                'late' => $this->later(0.002, $throw),
                'none' => null,
            };
            $_GET['in'] === 'late' || $this->pause($_GET['in'] === 'none' ? 0.01 : 60);
        };
        foreach (['timer', 'inner', 'late', 'none'] as $in) {
            $exchange = $this->createStub(Scope\Exchange::class);
            $exchange->method('start')->willReturnCallback(fn (int $status) => $this->seen[$in] = $status);
            $server = ['REQUEST_METHOD' => 'GET', 'QUERY_STRING' => "in=$in"];
            $this->spawn(fn () => Scope\serve($handler, $server, $exchange));
        }
        $this->runLoop();
        $logged = file_get_contents($log);
        unlink($log);
        $this->assertEquals(['timer' => 500, 'inner' => 500, 'late' => 200, 'none' => 200], $this->seen);
        foreach (['from the timer', 'from inside', 'from the late'] as $message) {
            $this->assertStringContainsString($message, $logged);
        }
    }

    public function testAHandlerThatWaitsIsWokenWhenItsRequestExitsOrIsCancelledInTheExchange(): void
    {
        $this->install();
        ini_set('log_errors', '0');
        $exchange = $this->createStub(Scope\StreamingExchange::class);
        $exchange->method('read')->willReturnCallback(fn () => $this->waitForGood());
        $handlers = [
            'exit' => fn () => [$this->later(0, fn () => exit()), $this->waitForGood()],
            'cancel' => function () {
                $this->later(0, fn () => Scope\cancel(Scope::getCurrent()));
                file_get_contents('php://input');
            },
        ];
        foreach ($handlers as $name => $handler) {
            $this->spawn(function () use ($name, $handler, $exchange) {
                $this->quietly(fn () => Scope\serve($handler, ['REQUEST_METHOD' => 'PUT'], $exchange));
                $this->note($name);
            });
        }
        $this->runLoop();
        $this->assertEquals(['exit' => 'root', 'cancel' => 'root'], $this->seen);
    }

    public function testInstallingTwiceIsHarmless(): void
    {
        $this->install();
        $loop = $this->loop();
        $this->request('a', fn () => $this->later(0, function () {
            $this->install();
            $this->note('timer');
        }));
        $this->install();
        $this->runLoop();
        $this->assertSame($loop, $this->loop());
        $this->assertSame(['timer' => 'a'], $this->seen);
    }

    public function testInstallingTooLateIsAnError(): void
    {
        $this->loop();
        $this->expectException(Scope\Adapters\InstalledTooLate::class);
        $this->expectExceptionMessage('before anything uses the loop');
        $this->install();
    }
}
