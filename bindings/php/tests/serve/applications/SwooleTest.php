<?php

namespace Scope\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use Scope\Tests\Support\Tally;
use Scope\Tests\Support\Visitor;

/** The adapter for Swoole's server. SWOOLE_SO names a build of Swoole, and SCOPE_FULL_LOAD=1 asks for full size. */
final class SwooleTest extends TestCase
{
    private const PAGES = __DIR__ . '/apps/swoole-pages.php';

    private Site $site;
    private Process $server;
    private string $url;

    protected function setUp(): void
    {
        getenv('SWOOLE_SO') || $this->markTestSkipped('It needs a build of Swoole in $SWOOLE_SO');
        $this->site = new Site();
    }

    protected function tearDown(): void
    {
        // Requests that sleep would hold up a graceful end.
        foreach (isset($this->server) ? $this->server->children() : [] as $worker) {
            $this->server->stop(SIGKILL);
            posix_kill($worker, SIGKILL);
        }
        unset($this->server, $this->site);
    }

    #[TestWith([0])]
    #[TestWith([4])]
    public function testHeadersBodiesAndStreams(int $instances): void
    {
        $this->start(self::PAGES, $instances);
        $sent = ['X-Twice: a', 'x-twice: b', 'Cookie: a=1', 'Cookie: b[c]=%20', 'X_User: spoof', 'Host: Example.test:81'];
        $reply = Swarm::fetch("$this->url/headers", [CURLOPT_HTTPHEADER => $sent]);
        $this->assertSame([299, ['1', '2']], [$reply->status, $reply->headers['x-twice']]);
        $this->assertSame('["a, b",{"a":"1","b":{"c":" "}},null,"example.test"]', $reply->body);

        $bytes = random_bytes(1_500_000);
        foreach ([$bytes, ['file' => new \CURLStringFile($bytes, 'file')]] as $body) {
            $options = [CURLOPT_POSTFIELDS => $body, CURLOPT_HTTPHEADER => ['Expect:', ...is_array($body) ? [] : ['Content-Type: a/b']]];
            $this->assertSame(md5($bytes), Swarm::fetch("$this->url/digest", $options)->body);
        }
        foreach ([CURL_HTTP_VERSION_1_1 => 'chunked', CURL_HTTP_VERSION_1_0 => ''] as $version => $encoding) {
            $reply = Swarm::fetch("$this->url/stream", [CURLOPT_HTTP_VERSION => $version]);
            $seen = [$reply->error, $reply->header('transfer-encoding'), strlen($reply->body)];
            $this->assertSame(['', $encoding, 200_004], $seen);
        }
        foreach ([[CURLOPT_WRITEFUNCTION => fn () => 0], [CURLOPT_NOBODY => true]] as $number => $options) {
            $ended = "{$this->site->data}/ended-$number";
            $this->assertSame(200, Swarm::fetch("$this->url/endless?ended=$ended", $options + [CURLOPT_FORBID_REUSE => true])->status);
            $this->server->waitUntil('the endless stream has ended', fn () => file_exists($ended));
        }
        $this->assertSame('done', Swarm::fetch("$this->url/early")->body);
        $this->assertSame('bye', Swarm::fetch("$this->url/woken")->body);
        $this->assertSame('', $this->server->output());
        $this->assertSame(500, Swarm::fetch("$this->url/woken?cancel")->status);
    }

    #[TestWith(['throw'])]
    #[TestWith(['fatal'])]
    public function testAClientCanTellThatAStreamIsCut(string $stop): void
    {
        $this->start(self::PAGES, 0, ['output_buffering=0']);
        $reply = Swarm::fetch("$this->url/cut?$stop");
        $this->assertSame([200, 'one '], [$reply->status, $reply->body]);
        $this->assertStringContainsString('outstanding read data', $reply->error);
    }

    #[TestWith(['1.1'])]
    #[TestWith(['1.0'])]
    public function testAClientThatStopsReadingAndThenLeavesFreesItsInstance(string $version): void
    {
        $this->start(self::PAGES, 2);
        $ended = "{$this->site->data}/ended";
        $client = stream_socket_client(str_replace('http', 'tcp', $this->url));
        fwrite($client, "GET /flood?ended=$ended HTTP/$version\r\nHost: test\r\n\r\n");
        fread($client, 1);
        // The worker gets to another request only when this one waits.
        $this->assertSame(200, Swarm::fetch("$this->url/count")->status);
        $this->assertFileDoesNotExist($ended);
        fclose($client);
        $this->server->waitUntil('the request has ended', fn () => file_exists($ended));
    }

    #[TestWith([0])]
    #[TestWith([4])]
    public function testPipelinedRequestsAreAnsweredInOrder(int $instances): void
    {
        $this->start(self::PAGES, $instances);
        $client = stream_socket_client(str_replace('http', 'tcp', $this->url));
        $ask = fn (string $path, string $more = '') => "GET /$path HTTP/1.1\r\nHost: test\r\n$more\r\n";
        // Its handler goes on, and must hold up nothing.
        fwrite($client, $ask('early'));
        for ($early = ''; !str_contains($early, 'done'); $early .= fread($client, 4096)) {
        }
        $naps = [60, 1, 30, 2, 10];
        fwrite($client, implode(array_map(fn (int $nap) => $ask("nap?for=$nap"), $naps)) . $ask('nap?for=3', "Connection: close\r\n"));
        stream_set_timeout($client, 10);
        preg_match_all('/napped (\d+);/', stream_get_contents($client), $answers);
        $this->assertEquals([...$naps, 3], $answers[1]);
        $this->assertSame('', $this->server->output());
    }

    public function testFlushSendsTheHeadersBeforeThereIsAnyOutput(): void
    {
        $this->start(self::PAGES, 0);
        $reply = Swarm::fetch("$this->url/silent", [CURLOPT_TIMEOUT_MS => 1000]);
        $this->assertSame(200, $reply->status);
        $this->assertStringStartsWith('text/event-stream', $reply->header('content-type'));
        $this->assertSame('', $this->server->output());
    }

    public function testAStatusThatHasNoBodyHasNoLength(): void
    {
        $this->start(self::PAGES, 0);
        $length = fn (int $code) => Swarm::fetch("$this->url/status?code=$code")->header('content-length');
        $this->assertSame(['', '', '0'], array_map($length, [204, 304, 404]));
    }

    public function testOverHttp2(): void
    {
        $this->start(self::PAGES, 0, environment: ['HTTP2' => '1']);
        $sent = ['X-Twice: a', 'Cookie: a%41=1%2B+%3B; b[c][]=%20; b[c][]=&=', 'Host: example.test'];
        $fetch = fn (string $path, int $version = CURL_HTTP_VERSION_2_PRIOR_KNOWLEDGE)
            => Swarm::fetch("$this->url/$path", [CURLOPT_HTTPHEADER => $sent, CURLOPT_HTTP_VERSION => $version, CURLOPT_FORBID_REUSE => true]);
        $expected = '["a",{"a%41":"1++;","b":{"c":[" ","&="]}},null,"example.test"]';
        $this->assertSame([$expected, $expected], [$fetch('headers', CURL_HTTP_VERSION_1_1)->body, $fetch('headers')->body]);
        $reply = $fetch('kept-alive');
        $this->assertSame(['', 'HTTP/2'], [$reply->error, $reply->body]);
        $reply = $fetch('stream');
        $this->assertSame(['', 200_004], [$reply->error, strlen($reply->body)]);
        $this->assertSame('', $this->server->output());
    }

    public function testAnInstanceCanUseCurlsMultiHandles(): void
    {
        $this->start(self::PAGES, 1);
        file_put_contents($file = "{$this->site->data}/text", 'text');
        $this->assertSame('text', Swarm::fetch("$this->url/transfer?url=file://$file")->body, $this->server->output());
    }

    public function testInstancesOverlapInBlockingCallsAndTheQueueHasABound(): void
    {
        $this->start(self::PAGES, 3);
        $client = function () use (&$answers) {
            $reply = yield [CURLOPT_URL => "$this->url/count?microseconds=1000000"];
            $answers[] = $reply->status === 200 ? explode(' ', $reply->body)[1] : "$reply->status";
        };
        Swarm::run(array_map($client, range(1, 7)));
        $this->assertEqualsCanonicalizing(['1', '1', '1', '2', '2', '2', '503'], $answers);
    }

    public function testAWorkerIsReplacedAfterAFatalError(): void
    {
        $this->start(self::PAGES, 0);
        $worker = fn () => (int) Swarm::fetch("$this->url/count")->body;
        $first = $worker();
        $this->assertSame(500, Swarm::fetch("$this->url/fatal")->status);
        $this->server->waitUntil('another worker answers', fn () => !in_array($worker(), [0, $first], true));
    }

    public function testUnderLoadNoAnswerHoldsAnotherRequestsDataAndNothingPilesUp(): void
    {
        [$clients, $total] = getenv('SCOPE_FULL_LOAD') ? [1000, 200_000] : [100, 6000];
        $this->start(__DIR__ . '/apps/mirror.php', 0, ['output_buffering=4096', 'session.use_strict_mode=1']);
        $tally = new Tally();
        $visitors = array_map(fn (int $number) => new Visitor($number, $tally), range(1, $clients));
        $heaps = [];
        foreach ([1, 2, 3, 4] as $round) {
            Swarm::run(array_map(fn (Visitor $visitor) => $visitor->visit($this->url, $total * $round / 4), $visitors));
            $this->assertSame([], $tally->mismatches, $tally->examples . substr($this->server->output(), 0, 2000));
            $this->server->waitUntil('no scope is left', function () use (&$inside) {
                return ($inside = json_decode(Swarm::fetch($this->url)->body, true))['scopes'] === 0;
            });
            $heaps[] = $inside['heap'];
        }
        $this->assertGreaterThan($clients / 10, $inside['busiest']);
        $this->assertLessThan($total / 4, min($heaps[3] - $heaps[2], $heaps[2] - $heaps[1]), json_encode($heaps));
        $this->assertSame([[], ''], [glob("{$this->site->data}/tmp/*"), $this->server->output()]);
    }

    public function testEveryLaravelUserGetsTheirOwnAnswerOnlyWithInstances(): void
    {
        [$users, $visits] = getenv('SCOPE_FULL_LOAD') ? [200, 50] : [16, 12];
        $services = new FrameworkSite();
        $environment = $services->environment;
        $this->start(realpath(FrameworkSite::APPS . '/laravel'), $users, environment: $environment);
        $clients = $this->logIn($users);
        $memory = [];
        foreach ([1, 2] as $half) {
            $tally = $this->visit($clients, $visits);
            $this->assertSame([], $tally->mismatches, $tally->examples . substr($this->server->output(), -4000));
            $memory[] = (int) Swarm::fetch("$this->url/memory")->body;
        }
        getenv('SCOPE_FULL_LOAD') && $this->assertLessThan(100, ($memory[1] - $memory[0]) / ($users * $visits));
        $this->assertSame('', $this->server->output());

        $this->server->stop();
        $this->start(realpath(FrameworkSite::APPS . '/laravel'), 0, environment: $environment + ['HOOKS' => 'SWOOLE_HOOK_TCP|SWOOLE_HOOK_UNIX']);
        $clients = $this->logIn(1) + $clients;
        $this->assertNotSame([], $this->visit($clients, 1)->mismatches);
    }

    private function start(string $app, int $instances, array $more = [], array $environment = []): void
    {
        $address = Process::freeAddress();
        $this->url = "http://$address";
        $settings = [
            'extension=' . Site::extension(), 'extension=' . getenv('SWOOLE_SO'), 'opcache.enable_cli=1', 'apc.enable_cli=1',
            'memory_limit=2G', 'opcache.file_update_protection=0', 'display_errors=0', 'log_errors=1',
            "sys_temp_dir={$this->site->data}/tmp", "session.save_path={$this->site->data}/sessions", ...$more,
        ];
        $options = array_map(fn ($setting) => "-d$setting", $settings);
        $command = [PHP_BINARY, ...$options, __DIR__ . '/apps/swoole.php', $address, $app, "$instances"];
        $this->server = new Process($command, "{$this->site->data}/$address.log", $environment);
        $this->server->waitForPort($address);
    }

    private function logIn(int $users): array
    {
        $logIn = function (int $number) use (&$clients) {
            $cookies = yield from FrameworkSite::logIn($this->url, "user$number");
            $clients["user$number"] = (object) ['cookies' => $cookies, 'visits' => 0];
        };
        // The first fills the framework's caches.
        Swarm::run([$logIn(1)]);
        Swarm::run(array_map($logIn, array_slice(range(1, $users), 1)));
        return $clients;
    }

    private function visit(array $clients, int $times): Tally
    {
        $tally = new Tally();
        $client = function (string $name, object $user) use ($tally, $times) {
            while ($times--) {
                $mark = "$name-" . ++$user->visits;
                $url = "$this->url/account?query=0.05&call=0.05&mark=$mark";
                $reply = yield [CURLOPT_URL => $url, CURLOPT_COOKIE => $user->cookies];
                preg_match_all('~<dd>(.*)</dd>~', $reply->body, $shown);
                $expected = [200, $name, $name, $name, $mark, $mark, $mark, "$user->visits"];
                $tally->compare('page', $expected, [$reply->status, ...$shown[1]], $mark);
            }
        };
        Swarm::run(array_map($client, array_keys($clients), $clients));
        return $tally;
    }
}
