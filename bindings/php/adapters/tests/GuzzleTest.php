<?php

namespace Scope\Adapters\Tests;

use GuzzleHttp\Client;
use GuzzleHttp\Handler\CurlMultiHandler;
use GuzzleHttp\HandlerStack;
use GuzzleHttp\Promise\Create;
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
            $stack = HandlerStack::create(new CurlMultiHandler());
            $stack->push(ScopedTaskQueue::middleware());
            $client = new Client(['handler' => $stack, 'base_uri' => $address[0], 'proxy' => '']);
            $bodies = $this->inRequests(['found', 'missing', 'driver'], function (string $name) use ($client) {
                $promise = $client->getAsync($name === 'missing' ? '/missing.txt' : '/composer.json')->then(
                    fn ($response) => print("$name got {$response->getStatusCode()}"),
                    fn ($error) => print("$name failed with {$error->getCode()}"),
                );
                $this->pause($name === 'driver' ? 0 : 0.02);
                $promise->wait();
                $name === 'driver' && $client->getAsync('/composer.json')->wait();
            });
        } finally {
            proc_terminate($server);
        }
        $expected = ['found' => 'found got 200', 'missing' => 'missing failed with 404', 'driver' => 'driver got 200'];
        $this->assertSame($expected, $bodies);
    }
}
