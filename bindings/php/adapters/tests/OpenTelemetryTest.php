<?php

namespace Scope\Adapters\Tests;

use Closure;
use Fiber;
use OpenTelemetry\API\Globals;
use OpenTelemetry\Context\Context;
use OpenTelemetry\Context\ScopeInterface;
use OpenTelemetry\SDK\Sdk;
use OpenTelemetry\SDK\Trace\SpanExporter\InMemoryExporter;
use OpenTelemetry\SDK\Trace\SpanProcessor\SimpleSpanProcessor;
use OpenTelemetry\SDK\Trace\TracerProvider;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Scope;

#[RunTestsInSeparateProcesses]
final class OpenTelemetryTest extends LibraryTestCase
{
    private InMemoryExporter $spans;
    private ScopeInterface $registration;

    protected function install(bool $onRevolt = true): void
    {
        parent::install($onRevolt);
        $provider = new TracerProvider(new SimpleSpanProcessor($this->spans = new InMemoryExporter()));
        $this->registration = Sdk::builder()->setTracerProvider($provider)->buildAndRegisterGlobal();
    }

    protected function tearDown(): void
    {
        $this->assertSame(0, $this->registration->detach());
    }

    public static function places(): iterable
    {
        foreach (self::loops() as $loop => [$onRevolt]) {
            yield "scopes on $loop" => [$onRevolt, 'inScopes'];
            yield "requests on $loop" => [$onRevolt, 'inRequests'];
        }
    }

    #[DataProvider('places')]
    public function testWholeTreesAreRight(bool $onRevolt, string $run): void
    {
        $this->install($onRevolt);
        $names = array_map(fn ($n) => "r$n", range(1, 8));
        $this->span('server', fn () => $this->$run($names, fn ($r) => $this->span($r, function () use ($r) {
            $children = array_map(fn ($c) => $this->spawn(fn () => $this->span("$r/$c", function () use ($r, $c) {
                $this->later(0.002, fn () => $this->span("$r/$c/timer"));
                $this->pause(crc32("$r$c") % 3 / 1000);
                $this->span("$r/$c/query", $this->pause(...));
            })), ['x', 'y']);
            $fiber = $this->span("$r/maker", fn () => new Fiber(fn () => $this->span("$r/maker/fiber")));
            $this->span("$r/sibling", $this->pause(...));
            array_map(fn ($await) => $await(), $children);
            $fiber->start();
        })));
        $expected = ['server'];
        foreach ($names as $r) {
            $below = ['', '/x', '/x/timer', '/x/query', '/y', '/y/timer', '/y/query', '/maker', '/maker/fiber', '/sibling'];
            array_push($expected, ...array_map(fn ($path) => "$r$path", $below));
        }
        $this->assertTree($expected);
    }

    #[DataProvider('loops')]
    public function testTheRootsTasksAndCallbacksInheritToo(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $this->later(0, fn () => $this->span('alone'));
        $await = $this->span('job', function () {
            $this->later(0, fn () => $this->span('job/timer'));
            return $this->spawn(fn () => $this->span('job/task', $this->pause(...)));
        });
        $this->span('waiter', $await);
        $this->assertTree(['alone', 'job', 'job/timer', 'job/task', 'waiter']);
    }

    public function testCodeThatEntersAScopeSeesItsContextAndKeepsItsOwn(): void
    {
        $this->install();
        [$a, $b] = [new Scope(), new Scope()];
        $a->run(fn () => $this->span('a', function () use ($a, $b) {
            $b->run(fn () => $this->span('b'));
            $visit = fn (string $name) => $this->spawn($a->bind(fn () => $this->span($name, function () use ($name) {
                $this->pause();
                $this->span("$name/child");
            })));
            $waits = Scope::getRootScope()->run(array_map(...), $visit, ['a/one', 'a/two']);
            array_map(fn ($await) => $await(), $waits);
        }));
        $this->assertTree(['a', 'b', 'a/one', 'a/one/child', 'a/two', 'a/two/child']);
    }

    public function testWhatAFiberActivatesInTheRootReachesNoOtherScope(): void
    {
        $this->install();
        // As in a project that passes its provider around, the root has nothing active.
        $this->registration->detach();
        $key = Context::createKey('user');
        $user = fn () => Context::getCurrent()->get($key);
        $query = (new Scope())->run(fn () => new Fiber(Scope::getRootScope()->bind(function () use ($key, $user) {
            $activation = Context::getCurrent()->with($key, 'a')->activate();
            Fiber::suspend();
            $this->assertSame(['a', 0], [$user(), $activation->detach()]);
        })));
        $query->start();
        $this->assertSame([null, null], [$user(), (new Scope())->run($user)]);
        $query->resume();
        $this->registration = Context::getCurrent()->activate();
    }

    public function testAnInstancesRequestsUseTheProviderThatItsBootRegistered(): void
    {
        $this->install();
        $provider = new TracerProvider(new SimpleSpanProcessor($this->spans = new InMemoryExporter()));
        $instance = new Scope\Instance();
        $registration = $instance->run(Sdk::builder()->setTracerProvider($provider)->buildAndRegisterGlobal(...));
        foreach (['a', 'b'] as $name) {
            $handler = fn () => $this->span($name, fn () => $this->span("$name/child"));
            Scope\serve($handler, [], $this->createStub(Scope\Exchange::class), $instance);
        }
        $instance->run($registration->detach(...));
        $this->assertTree(['a', 'a/child', 'b', 'b/child']);
    }

    public function testDetachingReportsMisuseAsOpenTelemetrysOwnStorageDoes(): void
    {
        $this->install();
        $flags = function ($storage) {
            [$outer, $inner] = [$storage->attach(Context::getRoot()), $storage->attach(Context::getRoot())];
            $inner['note'] = 7;
            $seen = [$outer->detach(), $outer->detach(), $storage->scope()['note']];
            $storage->fork('other');
            $storage->switch('other');
            array_push($seen, $storage->scope(), $inner->detach());
            $storage->switch('main');
            $storage->destroy('other');
            return $seen;
        };
        $this->assertSame($flags(new \OpenTelemetry\Context\ContextStorage()), $flags(Context::storage()));
    }

    private function span(string $name, ?Closure $inside = null): mixed
    {
        $span = Globals::tracerProvider()->getTracer('test')->spanBuilder($name)->startSpan();
        $active = $span->activate();
        try {
            return $inside?->__invoke();
        } finally {
            $this->assertSame(0, $active->detach());
            $span->end();
        }
    }

    /** Each name is the path from its trace's root. */
    private function assertTree(array $expected): void
    {
        $byId = [];
        foreach ($this->spans->getSpans() as $span) {
            $byId[$span->getSpanId()] = $span;
        }
        $parents = [];
        foreach ($byId as $span) {
            $parents[$span->getName()] = ($byId[$span->getParentSpanId()] ?? null)?->getName() ?? '.';
        }
        $this->assertEquals(array_combine($expected, array_map(dirname(...), $expected)), $parents);
        $traces = array_unique(array_map(fn ($span) => $span->getTraceId(), $byId));
        $this->assertCount(count(array_keys($parents, '.')), $traces);
    }
}
