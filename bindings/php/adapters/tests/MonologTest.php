<?php

namespace Scope\Adapters\Tests;

use Monolog\Formatter\LineFormatter;
use Monolog\Handler\BufferHandler;
use Monolog\Handler\FingersCrossedHandler;
use Monolog\Handler\StreamHandler;
use Monolog\Handler\TestHandler;
use Monolog\Logger;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Scope;
use Scope\Adapters\Monolog\ScopedHandler;
use Scope\Adapters\Monolog\ScopeIdProcessor;
use WeakReference;

#[RunTestsInSeparateProcesses]
final class MonologTest extends LibraryTestCase
{
    #[DataProvider('loops')]
    public function testEachScopeHasOneId(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $log = new Logger('test', [$records = new TestHandler()], [new ScopeIdProcessor()]);
        $work = function (string $name) use ($log) {
            $log->info($name);
            $this->later(0.002, fn () => $log->info($name));
            $this->spawn(fn () => $log->info($name))();
        };
        $this->inScopes(['a', 'b'], $work);
        $this->inRequests(['c', 'd'], $work);
        $names = [];
        foreach ($records->getRecords() as $record) {
            $names[$record->extra['uid']][] = $record->message;
        }
        $this->assertEqualsCanonicalizing(['aaa', 'bbb', 'ccc', 'ddd'], array_map(implode(...), array_values($names)));
    }

    #[DataProvider('loops')]
    public function testOnlyTheFailingRequestsRecordsAreWritten(bool $onRevolt): void
    {
        $this->install($onRevolt);
        // A StreamHandler on a resource cannot write again once it is closed.
        $target = (new StreamHandler($file = fopen('php://memory', 'w+')))->setFormatter(new LineFormatter('%message%;'));
        $log = new Logger('test', [new ScopedHandler($target, fn ($shared) => new FingersCrossedHandler($shared))]);
        $this->inRequests(['good', 'bad', 'late'], function (string $name) use ($log) {
            $log->debug("$name begins");
            $this->pause(['good' => 0, 'bad' => 0.002, 'late' => 0.2][$name]);
            $name === 'bad' ? $log->error('bad fails') : $log->reset();
            $log->debug("$name ends");
        });
        $this->assertSame('bad begins;bad fails;bad ends;', stream_get_contents($file, offset: 0));
    }

    #[DataProvider('loops')]
    public function testBuffersAreFlushedWholeAtTheEndAndFreed(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $buffers = [];
        $log = new Logger('test', [new ScopedHandler($records = new TestHandler(), function ($shared) use (&$buffers) {
            $buffers[] = WeakReference::create($buffer = new BufferHandler($shared));
            return $buffer;
        })]);
        $work = function (string $name) use ($log) {
            $log->info($name);
            $this->pause();
            $log->info($name);
        };
        $this->inScopes(['a', 'b'], $work);
        $this->inRequests(['c', 'd'], $work);
        $written = implode(array_map(fn ($record) => $record->message, $records->getRecords()));
        $this->assertEqualsCanonicalizing(['aa', 'bb', 'cc', 'dd'], str_split($written, 2));
        $this->assertSame([null, null, null, null], array_map(fn ($buffer) => $buffer->get(), $buffers));
    }

    public function testAnErrorOfAServiceThatEndsStillFindsTheBuffer(): void
    {
        $this->install();
        $target = new TestHandler();
        $logger = new Logger('app', [new ScopedHandler($target, fn ($handler) => new FingersCrossedHandler($handler))]);
        $service = new Scope\Adapters\PerScope(fn () => null, fn () => $logger->error('failed'));
        $this->inRequests(['request'], $work = fn ($name) => [$logger->debug($name), $service->get()]);
        $this->inScopes(['scope'], $work);
        $this->assertSame(['request', 'failed', 'scope', 'failed'], array_column($target->getRecords(), 'message'));
    }

    public function testAFormatterReachesTheTargetThroughTheHandlerOrItsBuffer(): void
    {
        $target = new TestHandler();
        $handler = new ScopedHandler($target, fn ($shared) => (new BufferHandler($shared))->setFormatter(new LineFormatter('%message%!')));
        $this->assertSame($formatter = new LineFormatter(), $handler->setFormatter($formatter)->getFormatter());
        (new Scope())->run((new Logger('app', [$handler]))->info(...), 'done');
        $this->assertSame(['done!'], array_column($target->getRecords(), 'formatted'));
    }

    public function testABufferInsideAnotherIsFlushedAndFreedWithItsScope(): void
    {
        $target = new TestHandler();
        $logger = new Logger('app', [new ScopedHandler($target, function ($handler) use (&$inner) {
            $inner = \WeakReference::create($buffer = new BufferHandler($handler));
            return new FingersCrossedHandler($buffer);
        })]);
        (new Scope())->run($logger->error(...), 'failed');
        $this->assertTrue($target->hasError('failed'));
        $this->assertNull($inner->get());
    }
}
