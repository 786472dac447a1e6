<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Sentry;
use Sentry\Exception\FatalErrorException;
use Sentry\Integration\ExceptionListenerIntegration;
use Sentry\Integration\FatalErrorListenerIntegration;
use Sentry\Transport\Result;
use Sentry\Transport\ResultStatus;
use Sentry\Transport\TransportInterface;

#[RunTestsInSeparateProcesses]
final class SentryTest extends LibraryTestCase
{
    private array $events = [];

    #[DataProvider('loops')]
    public function testEachEventHasItsOwnScopesUserTagsAndBreadcrumbs(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $this->init();
        Sentry\configureScope(fn ($scope) => $scope->setTag('boot', 'yes'));
        $work = function (string $name) {
            Sentry\configureScope(fn ($scope) => $scope->setUser(['id' => $name])->setTag('of', $name));
            $this->pause();
            $this->spawn(fn () => Sentry\addBreadcrumb('test', $name))();
            $this->later(0.002, fn () => Sentry\captureMessage($name));
        };
        $this->inScopes(['a', 'b'], $work);
        $this->inRequests(['c', 'd'], $work);
        Sentry\captureMessage('root');
        $seen = [];
        foreach ($this->events as $event) {
            $crumbs = array_map(fn ($crumb) => $crumb->getMessage(), $event->getBreadcrumbs());
            $seen[$event->getMessage()] = [$event->getUser()?->getId(), $event->getTags(), $crumbs];
        }
        $expected = ['root' => [null, ['boot' => 'yes'], []]];
        foreach (['a', 'b', 'c', 'd'] as $name) {
            $expected[$name] = [$name, ['boot' => 'yes', 'of' => $name], [$name]];
        }
        $this->assertEquals($expected, $seen);
    }

    public function testLogsLeaveWhenTheirScopeEndsEvenIfEachRequestCallsInit(): void
    {
        $this->install();
        $work = function (string $name) {
            $this->init();
            $this->pause();
            Sentry\logger()->info($name);
        };
        $this->inRequests(['a', 'b'], $work);
        $this->inScopes(['c'], $work);
        $logs = array_map(fn ($event) => array_map(fn ($log) => $log->getBody(), $event->getLogs()), $this->events);
        $this->assertEqualsCanonicalizing([['a'], ['b'], ['c']], $logs);
    }

    public function testARequestsFatalErrorIsReportedOnceAndUnderItsUser(): void
    {
        $this->install();
        ini_set('display_errors', '0');
        ini_set('error_log', '/dev/null');
        $this->init(['integrations' => [new FatalErrorListenerIntegration(), new ExceptionListenerIntegration()]]);
        $this->inRequests(['fatal', 'throws', 'fine'], function (string $name) {
            Sentry\configureScope(fn ($scope) => $scope->setUser(['id' => $name]));
            $this->pause();
            match ($name) {
                'fatal' => eval('function twice() {} function twice() {}'),
                'throws' => throw new \DomainException(),
                'fine' => @$undefined,
            };
        });
        restore_exception_handler();
        $seen = array_map(fn ($event) => [$event->getUser()->getId(), $event->getExceptions()[0]->getType()], $this->events);
        $this->assertEqualsCanonicalizing([['fatal', FatalErrorException::class], ['throws', \DomainException::class]], $seen);
    }

    public function testAnInstancesRequestsStartFromItsBootAndLeaveNothing(): void
    {
        $this->install();
        $instance = new \Scope\Instance();
        $instance->run(fn () => [$this->init(), Sentry\configureScope(fn ($scope) => $scope->setTag('boot', 'yes'))]);
        foreach (['a', null] as $user) {
            \Scope\serve(function () use ($user) {
                $user && Sentry\configureScope(fn ($scope) => $scope->setUser(['id' => $user]));
                Sentry\captureMessage('event');
            }, [], $this->createStub(\Scope\Exchange::class), $instance);
        }
        $seen = array_map(fn ($event) => [$event->getUser()?->getId(), $event->getTags()], $this->events);
        $this->assertSame([['a', ['boot' => 'yes']], [null, ['boot' => 'yes']]], $seen);
    }

    #[DataProvider('loops')]
    public function testHandlersThatKeepTheHubOfTheBootUseEachRequests(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $this->init();
        $hub = Sentry\SentrySdk::getCurrentHub();
        $hub->configureScope(fn ($scope) => $scope->setTag('boot', 'yes'));
        $logger = new \Monolog\Logger('app', [new Sentry\Monolog\Handler($hub, 'error'), new Sentry\Monolog\BreadcrumbHandler($hub)]);
        $work = function (string $name) use ($logger) {
            Sentry\configureScope(fn ($scope) => $scope->setUser(['id' => $name]));
            $logger->info($name);
            $this->pause();
            $logger->error($name);
        };
        $this->inRequests(['a', 'b'], $work);
        $this->inRequests(['c'], $work);
        $crumbs = fn ($event) => array_map(fn ($crumb) => $crumb->getMessage(), $event->getBreadcrumbs());
        $seen = array_map(fn ($event) => [$event->getMessage(), $event->getUser()?->getId(), ...$crumbs($event), ...$event->getTags()], $this->events);
        sort($seen);
        $this->assertSame(array_map(fn ($name) => [$name, $name, $name, 'boot' => 'yes'], ['a', 'b', 'c']), $seen);
    }

    public function testWhatAServiceReportsAsItEndsHasItsScopesUser(): void
    {
        $this->install();
        $this->init();
        $service = new \Scope\Adapters\PerScope(fn () => null, fn () => Sentry\captureMessage('ended'));
        $this->inScopes(['a'], fn ($name) => [Sentry\configureScope(fn ($scope) => $scope->setUser(['id' => $name])), $service->get()]);
        $this->assertSame(['a'], array_map(fn ($event) => $event->getUser()?->getId(), $this->events));
    }

    private function init(array $options = []): void
    {
        $transport = $this->createStub(TransportInterface::class);
        $transport->method('close')->willReturn(new Result(ResultStatus::success()));
        $transport->method('send')->willReturnCallback(
            fn ($event) => new Result(ResultStatus::success(), $this->events[] = $event),
        );
        Sentry\init(['transport' => $transport, 'default_integrations' => false, 'enable_logs' => true] + $options);
    }
}
