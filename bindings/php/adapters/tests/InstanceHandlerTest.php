<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use PHPUnit\Framework\TestCase;
use Scope;
use Scope\Adapters\InstanceHandler;

#[RunTestsInSeparateProcesses]
final class InstanceHandlerTest extends TestCase
{
    public function testEachInstanceRunsItsOwnHandler(): void
    {
        [$served, $pool] = [[], []];
        foreach (['Ada', 'Bob'] as $user) {
            $handler = function () use ($user, &$served): void {
                $served[] = $user;
            };
            $pool[] = [$instance = new Scope\Instance(), InstanceHandler::boot($instance, fn () => $handler)];
        }
        foreach ([...$pool, ...$pool] as [$instance, $handler]) {
            Scope\serve($handler, [], new SilentExchange(), $instance);
        }
        self::assertSame(['Ada', 'Bob', 'Ada', 'Bob'], $served);
    }

    public function testOnlyTheInstanceHoldsTheApplication(): void
    {
        $instance = new Scope\Instance();
        $heldByPool = InstanceHandler::boot($instance, static function () use (&$weak) {
            $weak = \WeakReference::create($application = new \stdClass());
            return static fn () => $application;
        });
        self::assertNotNull($weak->get());
        $instance->close();
        self::assertNull($weak->get());
    }

    public function testABootMustReturnAClosure(): void
    {
        $this->expectExceptionMessage("An application's boot must return a Closure, not int");
        InstanceHandler::boot(new Scope\Instance(), static fn () => 1);
    }
}
