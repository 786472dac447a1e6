<?php

namespace Scope\Tests;

use Closure;
use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\Command;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;

/** How scope-server shares instances among its workers, replaces them, reloads and stops. */
final class SupervisorTest extends TestCase
{
    private const APP = __DIR__ . '/apps/command.php';

    private Site $site;

    protected function setUp(): void
    {
        $this->site = new Site();
    }

    protected function tearDown(): void
    {
        touch("{$this->site->data}/go");
        unset($this->site);
    }

    public function testInstancesAreMadeOnDemandUpToTheTotalOfAllWorkers(): void
    {
        $server = new Command($this->site, ['--workers=2', '--instances=7', self::APP]);
        $this->assertSame(2, $this->files('instance'));
        // With one worker held up, the other gets every client, and all instances but one.
        posix_kill($idle = $server->process->children()[0], SIGSTOP);
        $first = $this->hold($server, 20);
        $this->waitForHeld($server, 6);
        posix_kill($idle, SIGCONT);
        $second = $this->hold($server, 20);
        $this->waitForHeld($server, 7);
        $this->assertNeverMoreInstances(7, fn () => $this->release([...$first, ...$second]));
    }

    public function testIdleInstancesMakeRoomForAnotherWorkersClients(): void
    {
        $server = new Command($this->site, ['--workers=2', '--instances=7', self::APP]);
        foreach ($server->process->children() as $idle) {
            posix_kill($idle, SIGSTOP);
            $held = $this->hold($server, 6);
            $this->waitForHeld($server, 1);
            $server->process->waitUntil('all are accepted', fn () => $this->clientsOfOthers($server, $idle) >= 6);
            posix_kill($idle, SIGCONT);
            $this->waitForHeld($server, 6);
            $this->assertSame(7, $this->files('instance'));
            $this->release($held);
            unlink("{$this->site->data}/go");
        }
    }

    public function testOnlyABusyWorkerGivesUpConnectionsThatItHasTooManyOf(): void
    {
        $server = new Command($this->site, ['--workers=2', self::APP]);
        [$swarm, $answers, $end] = [new Swarm(6), [], microtime(true) + 60];
        $client = function (string $query, Closure $isDone) use ($server, &$answers) {
            do {
                $reply = yield [CURLOPT_URL => "$server->url/?$query"];
                $this->assertSame([200, ''], [$reply->status, $reply->error], $server->complaints());
                $answers[] = [$reply->localPort, json_decode($reply->body, true)['pid']];
            } while (!$isDone());
        };
        $drive = fn (...$arguments) => $swarm->drive(array_map(fn () => $client(...$arguments), range(1, 6)));
        // How many connections each worker had, for the last answers.
        $split = function () use (&$answers): array {
            return array_values(array_count_values(array_column(array_slice($answers, -60), 1, 0)));
        };
        posix_kill($idle = $server->process->children()[0], SIGSTOP);
        $drive('pause', fn () => true);
        posix_kill($idle, SIGCONT);
        for ($turn = 0; $turn < 8; $turn++) {
            usleep(200_000);
            $drive('pause', fn () => true);
        }
        $this->assertSame([6], $split());

        $isEven = false;
        $drive('compute', function () use ($split, $end, &$isEven): bool {
            return ($isEven = $isEven || $split() === [3, 3]) || microtime(true) > $end;
        });
        $this->assertTrue($isEven);
    }

    public function testRequestsPastTheQueueGet503(): void
    {
        $server = new Command($this->site, ['--workers=1', '--instances=3', '--queue=2', self::APP]);
        $held = $this->hold($server, 5);
        $this->waitForHeld($server, 3);
        $this->assertSame(503, $server->get('/')->status);
        $this->release($held);
    }

    public function testOldAndNewWorkersShareTheTotalDuringAReload(): void
    {
        $server = new Command($this->site, ['--workers=1', '--instances=6', self::APP]);
        $old = $this->hold($server, 4);
        $this->waitForHeld($server, 4);
        $server->signal(SIGHUP);
        $server->waitForLog('Reloaded');
        $new = $this->hold($server, 10);
        $this->waitForHeld($server, 6);
        $this->assertNeverMoreInstances(6, fn () => $this->release([...$old, ...$new]));
    }

    #[TestWith([1, 1])]
    #[TestWith([3, 3])]
    #[TestWith([2, 5])]
    public function testAReloadUnderFullLoadNeverPassesTheTotal(int $workers, int $total): void
    {
        $server = new Command($this->site, ["--workers=$workers", "--instances=$total", self::APP]);
        $old = $server->process->children();
        [$answers, $fromNew] = [0, 0];
        $client = function () use ($server, $old, &$answers, &$fromNew) {
            while ($fromNew < 20) {
                $reply = yield [CURLOPT_URL => "$server->url/?pause"];
                $this->assertSame([200, ''], [$reply->status, $reply->error], $server->complaints());
                ++$answers === 30 && $server->signal(SIGHUP);
                $fromNew += (int) !in_array(json_decode($reply->body, true)['pid'], $old);
            }
        };
        Swarm::run(array_map($client, range(1, 10)));
        $this->assertLessThanOrEqual($total, max(array_map(intval(...), file("{$this->site->data}/counts"))));
    }

    public function testAWorkerThatStandsStillWithEveryInstanceIsReplaced(): void
    {
        $server = new Command($this->site, ['--workers=1', '--instances=1', '--stall=2', self::APP]);
        posix_kill($old = $this->ask($server)['pid'], SIGSTOP);
        $this->assertNotSame($old, $this->ask($server)['pid']);
        posix_kill($old, SIGCONT);
    }

    #[TestWith([SIGKILL, 'was ended by signal 9'])]
    #[TestWith([SIGTERM, ''])]
    #[TestWith([SIGSTOP, 'has not answered'])]
    public function testTheOnlyWorkerIsReplacedWhileClientsWait(int $signal, string $message): void
    {
        $server = new Command($this->site, ['--workers=1', '--stall=2', self::APP]);
        posix_kill($old = $this->ask($server)['pid'], $signal);
        $server->waitForLog($message);
        $server->process->waitUntil('another answers', fn () => $this->ask($server)['pid'] !== $old);
        posix_kill($old, SIGCONT);
        $server->process->waitUntil('the old one is gone', fn () => !in_array($old, $server->process->children()));
        $this->assertCount(1, $server->process->children());
    }

    public function testAWorkerThatRetiresFinishesItsRequestsAndIsReplaced(): void
    {
        $server = new Command($this->site, ['--workers=1', self::APP]);
        $old = $this->ask($server)['pid'];
        $held = $this->hold($server, 2);
        $this->waitForHeld($server, 2);
        $reply = $server->get('/?fatal');
        $this->assertSame([500, ''], [$reply->status, $reply->body]);
        $server->waitForLog('retires');
        $this->assertNotSame($old, $this->ask($server)['pid']);
        $this->release($held);
    }

    public function testAWorkerIsReplacedOnlyIfClosingItsInstancesLeavesItsMemoryFull(): void
    {
        $server = new Command($this->site, ['--workers=1', '-d', 'memory_limit=128M', self::APP]);
        $leak = fn (string $query) => json_decode($server->get("/?leak=100&$query")->body, true);
        $first = $leak('in_instance');
        $server->process->waitUntil('the instance is closed', fn () => $this->ask($server)['instance'] !== $first['instance']);
        $this->assertSame($first['pid'], $leak('for_good')['pid']);
        $server->process->waitUntil('the worker is replaced', fn () => $this->ask($server)['pid'] !== $first['pid']);
        $server->waitForLog('has leaked');
    }

    public function testAReloadFollowsTheLinkAndBrokenCodeLeavesTheOldWorkers(): void
    {
        $data = $this->site->data;
        $deploy = static function (string $release, string $code) use ($data): void {
            mkdir("$data/$release");
            file_put_contents("$data/$release/app.php", $code);
            symlink("$data/$release", "$data/link");
            rename("$data/link", "$data/current");
        };
        $deploy('one', file_get_contents(self::APP));
        $server = new Command($this->site, ['--workers=2', "$data/current/app.php"]);
        $workers = $server->process->children();

        $deploy('broken', '<?php return fn () => throw new Exception("bad deployment");');
        $server->signal(SIGHUP);
        $server->waitForLog("(?s)bad deployment.*the old workers stay");
        $this->assertSame($workers, $server->process->children());
        // Their successors run the code that they ran.
        array_map(static fn (int $pid) => posix_kill($pid, SIGKILL), $workers);
        $server->waitForLog('is replaced', 2);
        $this->assertSame('one', $this->ask($server)['release']);

        $deploy('two', file_get_contents(self::APP));
        $seenNew = 0;
        $client = function () use ($server, &$seenNew) {
            while ($seenNew < 200) {
                $reply = yield [CURLOPT_URL => $server->url, CURLOPT_POSTFIELDS => 'a=b'];
                $this->assertSame([200, ''], [$reply->status, $reply->error]);
                $seenNew += (int) (json_decode($reply->body, true)['release'] === 'two');
            }
        };
        $server->signal(SIGHUP);
        Swarm::run(array_map($client, range(1, 8)));
        $server->process->waitUntil('the old ones are gone', fn () => count($server->process->children()) === 2);
        $this->assertSame('two', $this->ask($server)['release']);
    }

    public function testStoppingRefusesNewClientsAndFinishesTheWorkInHand(): void
    {
        $server = new Command($this->site, ['--workers=2', self::APP]);
        $held = $this->hold($server, 3);
        $this->waitForHeld($server, 3);
        $server->signal(SIGTERM);
        $address = str_replace('http:', 'tcp:', $server->url);
        $server->process->waitUntil('it refuses clients', static fn () => !@stream_socket_client($address));
        foreach ($this->release($held) as $response) {
            $this->assertStringContainsStringIgnoringCase("\r\nConnection: close\r\n", $response);
        }
        $this->assertSame(0, $server->process->wait());
        $this->assertSame([0, ''], [$this->files('instance'), $server->complaints()]);
    }

    public function testStoppingWaitsForWorkAfterTheResponse(): void
    {
        $server = new Command($this->site, ['--workers=1', self::APP]);
        $server->get('/?later');
        $server->signal(SIGTERM);
        $this->assertSame(0, $server->process->wait());
        $this->assertFileExists("{$this->site->data}/later");
    }

    public function testStoppingCancelsWhatOutlastsTheGrace(): void
    {
        $server = new Command($this->site, ['--workers=1', '--grace=0.2', self::APP]);
        [$held] = $this->hold($server, 1);
        $this->waitForHeld($server, 1);
        $server->signal(SIGINT);
        $this->assertStringStartsWith('HTTP/1.1 50', fgets($held));
        $this->assertSame(0, $server->process->wait());
    }

    public function testWorkersDoNotOutliveTheSupervisor(): void
    {
        $server = new Command($this->site, ['--workers=2', self::APP]);
        $server->process->stop(SIGKILL);
        for ($deadline = time() + 60; $this->files('instance') > 0 && time() < $deadline;) {
            usleep(10_000);
        }
        $this->assertSame(0, $this->files('instance'));
    }

    private function files(string $kind): int
    {
        return count(glob("{$this->site->data}/$kind-*"));
    }

    private function clientsOfOthers(Command $server, int $pid): int
    {
        return count($server->clientPorts(array_sum($server->process->children()) - $pid));
    }

    private function ask(Command $server): array
    {
        $reply = $server->get('/');
        $this->assertSame([200, ''], [$reply->status, $reply->error], $server->complaints());
        return json_decode($reply->body, true);
    }

    /** Sends requests that last until release(). */
    private function hold(Command $server, int $count): array
    {
        return array_map(static function () use ($server) {
            $socket = stream_socket_client(str_replace('http:', 'tcp:', $server->url));
            fwrite($socket, "GET /?hold HTTP/1.1\r\nHost: localhost\r\n\r\n");
            return $socket;
        }, range(1, $count));
    }

    private function waitForHeld(Command $server, int $count): void
    {
        $server->process->waitUntil("$count requests run", fn () => $this->files('held') >= $count);
    }

    /** @return list<string> the head of each response */
    private function release(array $sockets): array
    {
        touch("{$this->site->data}/go");
        return array_map(function ($socket): string {
            $head = stream_get_line($socket, 8192, "\r\n\r\n") . "\r\n";
            $this->assertStringStartsWith('HTTP/1.1 200', $head);
            fclose($socket);
            return $head;
        }, $sockets);
    }

    private function assertNeverMoreInstances(int $total, Closure $finish): void
    {
        // Long enough for several reports of each worker.
        usleep(1_200_000);
        $this->assertSame([$total, $total], [$this->files('instance'), $this->files('held')]);
        $finish();
        $this->assertLessThanOrEqual($total, $this->files('instance'));
    }
}
