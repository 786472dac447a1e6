<?php

namespace Scope\Adapters\Tests;

use GuzzleHttp\Client;
use GuzzleHttp\Handler\CurlMultiHandler;
use GuzzleHttp\HandlerStack;
use GuzzleHttp\Promise\Coroutine;
use GuzzleHttp\Promise\Create;
use GuzzleHttp\Promise\Promise;
use GuzzleHttp\Promise\Utils;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use Scope;
use Scope\Adapters\Guzzle\ScopedTaskQueue;

#[RunTestsInSeparateProcesses]
final class GuzzleTest extends LibraryTestCase
{
    #[DataProvider('loops')]
    public function testACallbackRunsOnlyWhenItsOwnRequestWaitsOrEnds(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $bodies = $this->inRequests(['waits', 'ends', 'eager'], function (string $name) {
            $promise = Create::promiseFor($name)->then(fn () => print("[then of $name]"));
            $name === 'eager' || $this->pause(0.005);
            echo 'before';
            $name === 'ends' || $promise->wait();
            echo 'after';
        });
        $expected = [
            'waits' => 'before[then of waits]after',
            'ends' => 'beforeafter[then of ends]',
            'eager' => 'before[then of eager]after',
        ];
        $this->assertSame($expected, $bodies);
    }

    public function testAPlainScopesChainRunsInItWhenItIsReleased(): void
    {
        ScopedTaskQueue::install();
        $seen = [];
        $note = function () use (&$seen) {
            $seen[] = $_GET['name'];
        };
        $scope = new Scope();
        $scope->run(function () use ($note) {
            $_GET['name'] = 'a';
            Create::promiseFor(1)->then($note)->then($note);
        });
        Utils::queue()->run();
        $this->assertSame([], $seen);
        $scope = null;
        $this->assertSame(['a', 'a'], $seen);
    }

    #[DataProvider('loops')]
    public function testASharedClientLeavesEachTransfersCallbacksToItsRequest(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $command = [PHP_BINARY, '-n', '-S', '127.0.0.1:0', '-t', __DIR__ . '/amp2'];
        $server = proc_open($command, [2 => ['pipe', 'w']], $pipes);
        try {
            preg_match('~http://[\d.:]+~', fgets($pipes[2]), $address);
            $curl = new CurlMultiHandler();
            $client = new Client(['handler' => HandlerStack::create($curl), 'base_uri' => $address[0], 'proxy' => '']);
            $names = ['found', 'missing', 'refused', 'gone', 'ends', 'driver'];
            $isDriven = false;
            $bodies = $this->inRequests($names, function (string $name) use ($client, $curl, &$isDriven) {
                $options = $name === 'refused' ? ['on_headers' => fn () => throw new \Exception()] : [];
                $promise = $client->getAsync($name === 'missing' ? '/missing.txt' : '/composer.json', $options)->then(
                    fn ($response) => print("$name got {$response->getStatusCode()}"),
                    fn ($error) => print("$name failed"),
                );
                if ($name === 'driver') {
                    $curl->execute();
                    $isDriven = true;
                }
                while (!$isDriven && $name !== 'gone') {
                    $this->pause();
                }
                echo '|';
                in_array($name, ['gone', 'ends']) || $promise->wait();
            });
        } finally {
            proc_terminate($server);
        }
        $expected = ['|found got 200', '|missing failed', '|refused failed', '|', '|ends got 200', 'driver got 200|'];
        $this->assertSame(array_combine($names, $expected), $bodies);
    }

    private static function settlements(): array
    {
        return [
            'a value' => [fn (Promise $shared) => $shared->resolve('v')],
            'a reason' => [fn (Promise $shared) => $shared->reject('v')],
            'a fulfilled promise' => [fn (Promise $shared) => $shared->resolve(Create::promiseFor('v'))],
            'a rejected promise' => [fn (Promise $shared) => $shared->resolve(Create::rejectionFor('v'))],
            'a pending promise' => [fn (Promise $shared) => $shared->resolve(Utils::task(fn () => 'v'))],
            'a coroutine' => [fn (Promise $shared) => $shared->resolve(Coroutine::of(fn () => yield 'v'))],
        ];
    }

    public function testEachCallbackOfASharedPromiseRunsInTheScopeThatAddedIt(): void
    {
        ScopedTaskQueue::install();
        foreach (self::settlements() as $kind => [$settle]) {
            [$shared, $seen, $scopes] = [new Promise(), [], ['a' => new Scope(), 'b' => new Scope()]];
            foreach ($scopes as $name => $scope) {
                $note = function (string $value) use (&$seen, $name, $scope) {
                    $seen[] = [$name, $value, Scope::getCurrent() === $scope];
                };
                $scope->run($shared->then(...), $note, $note);
            }
            (new Scope())->run(fn () => [$settle($shared), Utils::queue()->run()]);
            $this->assertSame([], $seen, $kind);
            $scopes['b']->run(Utils::queue()->run(...));
            $scopes['a']->run(Utils::queue()->run(...));
            $this->assertSame([['b', 'v', true], ['a', 'v', true]], $seen, $kind);
        }
    }

    public function testAScopeCanWaitForAnothersPromise(): void
    {
        ScopedTaskQueue::install();
        $chain = function () {
            $source = new Promise(function () use (&$source) {
                $source->resolve(1);
            });
            return $source->then(fn ($number) => $number + 1)->then(fn ($number) => [$number, Scope::getCurrent()]);
        };
        $scope = new Scope();
        $this->assertSame([2, $scope], $scope->run($chain)->wait());
        $this->assertSame($scope, $scope->run(Utils::task(...), Scope::getCurrent(...))->wait());
        $this->assertSame([2, Scope::getCurrent()], (new Scope())->run($chain)->wait());
    }

    public function testTheCallbackOfAScopeThatIsGoneIsLetGo(): void
    {
        ScopedTaskQueue::install();
        $shared = new Promise();
        $derived = \WeakReference::create((new Scope())->run($shared->then(...), fn () => print('ran')));
        $shared->resolve(1);
        Utils::queue()->run();
        gc_collect_cycles();
        $this->expectOutputString('');
        $this->assertNull($derived->get());
    }
}
