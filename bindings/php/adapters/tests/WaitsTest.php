<?php

// Not under Scope\, which is shared: the connections that it opens are the root's.

namespace Application\Tests;

use Amp;
use Closure;
use Fiber;
use GuzzleHttp;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\RunTestsInSeparateProcesses;
use PHPUnit\Framework\TestCase;
use React;
use React\EventLoop\Loop;
use Scope;
use Scope\Adapters\Tests\SilentExchange;
use Symfony\Component\HttpClient\CurlHttpClient;

/** The peer of each call is on the same loop, so a call that blocked would never get its answer. */
#[RunTestsInSeparateProcesses]
final class WaitsTest extends TestCase
{
    private array $results = [];

    public static function loops(): array
    {
        return ['Revolt' => [null], 'ReactPHP' => [React\EventLoop\StreamSelectLoop::class]];
    }

    private function install(?string $loop): void
    {
        $loop && Scope\Adapters\React\ScopedLoop::install(new $loop());
        Scope\Adapters\install();
    }

    private function serve(string|int $name, Closure $handler): void
    {
        $run = function () use ($name, $handler) {
            try {
                $this->results[$name] = $handler();
            } catch (\Throwable $error) {
                $this->results[$name] = $error::class;
            }
        };
        (new Fiber(Scope\serve(...)))->start($run, [], new SilentExchange(), new Scope\Instance());
    }

    /** Answers with the path, but only once $count clients are waiting. Returns its address. */
    private function gatheringServer(int $count): string
    {
        $socket = new React\Socket\SocketServer('127.0.0.1:0');
        $all = new React\Promise\Deferred();
        $server = new React\Http\HttpServer(function ($request) use (&$count, $all, $socket) {
            --$count === 0 && [$socket->close(), $all->resolve(null)];
            $path = substr($request->getUri()->getPath(), 1);
            return $all->promise()->then(fn () => new React\Http\Message\Response(200, ['Connection' => 'close'], $path));
        });
        $server->listen($socket);
        return str_replace('tcp:', 'http:', $socket->getAddress());
    }

    #[DataProvider('loops')]
    public function testHttpClientsWaitTogether(?string $loop): void
    {
        $this->install($loop);
        $url = $this->gatheringServer(5);
        $guzzle = fn () => new GuzzleHttp\Client(['proxy' => ['no' => ['127.0.0.1']], 'timeout' => 30]);
        $this->serve('stream', fn () => file_get_contents("$url/stream"));
        $this->serve('guzzle', fn () => (string) $guzzle()->get("$url/guzzle")->getBody());
        $this->serve('multi', function () use ($guzzle, $url) {
            $promises = array_map($guzzle()->getAsync(...), ["$url/mul", "$url/ti"]);
            return implode(array_map(fn ($reply) => $reply->getBody(), GuzzleHttp\Promise\Utils::unwrap($promises)));
        });
        $this->serve('symfony', function () use ($url) {
            return (new CurlHttpClient(['no_proxy' => '127.0.0.1']))->request('GET', "$url/symfony")->getContent();
        });
        Loop::run();

        ksort($this->results);
        $names = ['guzzle', 'multi', 'stream', 'symfony'];
        $this->assertSame(array_combine($names, $names), $this->results);
    }

    #[DataProvider('loops')]
    public function testTasksOfOneRequestWaitTogether(?string $loop): void
    {
        $this->install($loop);
        $url = $this->gatheringServer(2);
        $this->serve('both', function () use ($url, $loop) {
            $first = React\Async\async(fn () => file_get_contents("$url/a"))();
            $second = fn () => file_get_contents("$url/b");
            return [$loop ? $second() : Amp\async($second)->await(), React\Async\await($first)];
        });
        Loop::run();

        $this->assertSame(['both' => ['b', 'a']], $this->results);
    }

    #[DataProvider('loops')]
    public function testAFiberOfTheScriptsOwnBlocks(?string $loop): void
    {
        $this->install($loop);
        $this->serve('own', fn () => (new Fiber(fn () => Fiber::suspend(usleep(1000) ?? 'its own value')))->start());
        Loop::run();

        $this->assertSame(['own' => 'its own value'], $this->results);
    }

    #[DataProvider('loops')]
    public function testCancellingGetsCallsOutAndTheLoopEnds(?string $loop): void
    {
        $this->install($loop);
        $this->serve('cancelled', function () {
            $scope = Scope::getCurrent();
            Loop::addTimer(0, function () use ($scope) {
                Scope\cancel($scope);
            });
            sleep(1000);
        });
        $this->serve('leaves', function () use ($loop) {
            $task = function () {
                try {
                    sleep(1000);
                } catch (Scope\Cancelled) {
                    $this->results['left'] = 'unwound';
                }
            };
            $loop ? React\Async\async($task)() : Amp\async($task);
            return usleep(1000);
        });
        Loop::run();

        ksort($this->results);
        $this->assertSame(['cancelled' => Scope\Cancelled::class, 'leaves' => null, 'left' => 'unwound'], $this->results);
    }

    #[DataProvider('loops')]
    public function testMoreWaitsThanSelectHasDescriptors(?string $loop): void
    {
        $this->install($loop);
        posix_setrlimit(POSIX_RLIMIT_NOFILE, $most = posix_getrlimit()['hard openfiles'], $most);
        $peers = new \ArrayObject();
        for ($i = 0; $i < 1100; $i++) {
            $this->serve($i, function () use ($peers) {
                [$near, $peers[]] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
                return (int) fgets($near);
            });
        }
        foreach ($peers as $i => $peer) {
            fwrite($peer, "$i\n");
        }
        Loop::run();

        ksort($this->results);
        $this->assertSame(range(0, 1099), $this->results);
    }
}
