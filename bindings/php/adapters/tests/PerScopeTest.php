<?php

namespace Scope\Adapters\Tests;

use Fiber;
use PHPUnit\Framework\Attributes\RunInSeparateProcess;
use Scope;
use Scope\Adapters\PerScope;
use WeakReference;

final class PerScopeTest extends LibraryTestCase
{
    public function testEachScopeBuildsItsValueOnceEvenIfItIsNull(): void
    {
        $built = [];
        $holder = new PerScope(function () use (&$built) {
            $built[] = Scope::getCurrent();
        });
        [$a, $b] = [new Scope(), new Scope()];
        $this->assertFalse($a->run($holder->has(...)));
        array_map(fn (Scope $scope) => $scope->run($holder->get(...)), [$a, $b, $a]);
        $this->assertSame([[$a, $b], true, false], [$built, $a->run($holder->has(...)), $holder->has()]);
    }

    public function testAValueThatRefersToItsScopeIsCollected(): void
    {
        $holder = new PerScope(fn () => (object) ['scope' => Scope::getCurrent(), 'fiber' => new Fiber('time')]);
        $value = WeakReference::create((new Scope())->run($holder->get(...)));
        gc_collect_cycles();
        $this->assertNull($value->get());
    }

    public function testFibersThatBuildAtOnceAgreeAndBothValuesEnd(): void
    {
        $ended = [];
        $holder = new PerScope(Fiber::suspend(...), function (string $value) use (&$ended) {
            $ended[] = $value;
        });
        $got = (new Scope())->run(function () use ($holder) {
            $fibers = [new Fiber($holder->get(...)), new Fiber($holder->get(...))];
            array_map(fn ($fiber) => $fiber->start(), $fibers);
            array_map(fn ($fiber, $value) => $fiber->resume($value), $fibers, ['first', 'second']);
            return array_map(fn ($fiber) => $fiber->getReturn(), $fibers);
        });
        $this->assertSame([['first', 'first'], ['second', 'first']], [$got, $ended]);
    }

    public function testAValueEndsBeforeThoseThatItWasBuiltFrom(): void
    {
        $steps = new \ArrayObject();
        $database = new PerScope(fn () => $steps->append('open'), fn () => $steps->append('close'));
        $cart = new PerScope($database->get(...), fn () => [$database->get(), $steps->append('save')]);
        (new Scope())->run($cart->get(...));
        Scope\serve($cart->get(...), [], new SilentExchange());
        $this->assertSame('open save close open save close', implode(' ', [...$steps]));
    }

    #[RunInSeparateProcess]
    public function testARequestsValueEndsOnceAfterItsShutdownFunctions(): void
    {
        $this->install();
        $holder = new PerScope(fn () => $_GET['name'], fn (string $name) => print("end of $name"));
        $bodies = $this->inRequests(['a', 'b'], function (string $name) use ($holder) {
            $_GET['name'] = $name;
            $holder->get();
            register_shutdown_function(fn () => print('shutdown, '));
            $this->pause();
        });
        $this->assertSame(['a' => 'shutdown, end of a', 'b' => 'shutdown, end of b'], $bodies);
    }
}
