<?php

namespace Scope\Adapters\Tests;

use GuzzleHttp\Client;
use GuzzleHttp\Handler\CurlMultiHandler;
use GuzzleHttp\HandlerStack;
use GuzzleHttp\Promise\Coroutine;
use GuzzleHttp\Promise\Create;
use GuzzleHttp\Promise\Promise;
use GuzzleHttp\Promise\Utils;
use GuzzleHttp\Psr7;
use GuzzleHttp\Psr7\FnStream;
use GuzzleHttp\Psr7\PumpStream;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use PHPUnit\Framework\Attributes\TestWith;
use Scope;
use Scope\Adapters\Guzzle\ScopedTaskQueue;

#[RunTestsInSeparateProcesses]
final class GuzzleTest extends LibraryTestCase
{
    private $server;
    private array $pipes = [];

    protected function tearDown(): void
    {
        $this->server && proc_terminate($this->server);
    }

    private function client(callable $handler): Client
    {
        $command = [PHP_BINARY, '-n', '-S', '127.0.0.1:0', '-t', __DIR__ . '/amp2'];
        $this->server = proc_open($command, [2 => ['pipe', 'w']], $this->pipes);
        preg_match('~http://[\d.:]+~', fgets($this->pipes[2]), $address);
        return new Client(['handler' => $handler, 'base_uri' => $address[0], 'proxy' => '']);
    }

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
        $client = $this->client(HandlerStack::create($curl = new CurlMultiHandler()));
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
        $expected = ['|found got 200', '|missing failed', '|refused failed', '|', '|ends got 200', 'driver got 200|'];
        $this->assertSame(array_combine($names, $expected), $bodies);
    }

    #[DataProvider('loops')]
    public function testTheOptionsOfATransferRunInTheRequestThatBeganIt(bool $onRevolt): void
    {
        $this->install($onRevolt);
        $stack = HandlerStack::create($curl = new CurlMultiHandler());
        $stack->push(fn ($next) => fn ($request, $options) => $next($request, $options + $options['added']));
        $client = $this->client($stack);
        $sink = FnStream::decorate(Psr7\Utils::streamFor(), ['write' => fn ($bytes) => [print('[sink]'), strlen($bytes)][1]]);
        $upload = new PumpStream(fn () => [print('[body]'), str_repeat('x', 2_000_000)][1], ['size' => 2_000_000]);
        $cases = [
            'on_headers' => [['on_headers' => fn () => print('[on_headers]')], '[on_headers]'],
            'on_stats' => [['on_stats' => fn () => print('[on_stats]')], '[on_stats]'],
            'on_trailers' => [['on_trailers' => fn () => print('[on_trailers]')], '[on_trailers]'],
            'progress' => [['progress' => fn () => !print('[progress]')], '[progress]'],
            'middleware' => [['added' => ['on_stats' => fn () => print('[middleware]')]], '[middleware]'],
            'sink' => [['sink' => $sink], '[sink]'],
            'output' => [['sink' => fopen('php://output', 'w')], 'amphp/amp'],
            'body' => [['body' => $upload, 'expect' => false], '[body]'],
            'debug' => [['debug' => fopen('php://output', 'w')], '> GET /composer.json'],
        ];
        $isDriven = false;
        $bodies = $this->inRequests([...array_keys($cases), 'ended', 'driver'], function ($name) use ($cases, $client, $curl, &$isDriven) {
            if ($name === 'driver') {
                $curl->execute();
                $isDriven = true;
                return;
            }
            $options = $cases[$name][0] ?? $cases['on_headers'][0] + $cases['on_stats'][0];
            $promise = $client->getAsync('/composer.json', $options + ['added' => []]);
            while ($name !== 'ended' && !$isDriven) {
                $this->pause();
            }
            $name === 'ended' || $this->assertSame($name === 'sink', $promise->wait()->getBody() === $cases['sink'][0]['sink']);
        });
        $this->expectOutputString('');
        $this->assertSame(['', ''], [$bodies['driver'], $bodies['ended']]);
        foreach ($cases as $name => [, $mark]) {
            $this->assertSame([$name], array_keys(array_filter($bodies, fn ($body) => str_contains($body, $mark))), $name);
        }
    }

    /** Guzzle 7 lets these exceptions out of curl. The Laravel project in tests/apps has that version. */
    #[TestWith(['progress'])]
    #[TestWith(['sink'])]
    #[TestWith(['body'])]
    public function testWhatATransferThrowsGoesToItsOwnScope(string $option): void
    {
        require __DIR__ . '/../../tests/apps/laravel/vendor/autoload.php';
        ScopedTaskQueue::install();
        $client = $this->client($curl = new CurlMultiHandler());
        $fail = fn () => throw new \DomainException('its own');
        $value = match ($option) {
            'progress' => $fail,
            'sink' => FnStream::decorate(Psr7\Utils::streamFor(), ['write' => $fail]),
            'body' => new PumpStream($fail, ['size' => 2_000_000]),
        };
        $scope = new Scope();
        $promise = $scope->run($client->getAsync(...), '/composer.json', [$option => $value, 'expect' => false]);
        $curl->execute();
        $this->assertInstanceOf(\DomainException::class, $scope->run(Utils::inspect(...), $promise)['reason']->getPrevious());
    }

    public function testATransferOutlivesItsScopeWithoutRunningInTheWaiters(): void
    {
        ScopedTaskQueue::install();
        $client = $this->client(new CurlMultiHandler());
        $_GET['name'] = 'waiter';
        $note = function () use (&$seen) {
            $seen[] = $_GET;
            echo 'printed';
        };
        $scope = new Scope();
        $promise = $scope->run($client->getAsync(...), '/composer.json', ['on_headers' => $note, 'on_stats' => $note]);
        $scope = \WeakReference::create($scope);
        $this->assertNull($scope->get());
        $this->expectOutputString('');
        $this->assertStringEqualsFile(__DIR__ . '/amp2/composer.json', (string) $promise->wait()->getBody());
        $this->assertSame([[], []], $seen);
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
