<?php

namespace Scope\Tests;

use Scope\Tests\Support\Reply;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;

final class SharedSessionsTest extends TestCase
{
    private const APP = '--app=' . __DIR__ . '/apps/counter.php';

    private Site $site;

    protected function setUp(): void
    {
        $this->site = new Site();
    }

    protected function tearDown(): void
    {
        unset($this->site);
    }

    #[TestWith(['files'])]
    #[TestWith(['redis'])]
    public function testTwoWorkersLoseNoUpdate(string $store): void
    {
        $workers = $this->twoWorkers($store);
        $sessions = array_map(fn () => $this->newSession($workers[0]), range(1, 20));
        $counts = array_fill_keys($sessions, []);
        // Each worker holds some sessions while it wants others, which deadlocks workers that block.
        $client = function (int $number) use ($workers, $sessions, &$counts) {
            for ($turn = 0; $turn < 25; $turn++) {
                $session = $sessions[($number + $turn) % 20];
                $ending = ['return', 'close', 'exit', 'throw'][$turn % 4];
                $url = $workers[intdiv($number, 20) % 2] . "/?ending=$ending";
                $counts[$session][] = (int) (yield [CURLOPT_URL => $url, CURLOPT_COOKIE => $session])->body;
            }
        };
        Swarm::run(array_map($client, range(0, 159)));

        foreach ($counts as $seen) {
            sort($seen);
            $this->assertSame(range(2, 201), $seen);
        }
        $this->assertSame(['', ''], array_map($this->site->complaints(...), $workers));
    }

    #[TestWith(['files'])]
    #[TestWith(['redis'])]
    public function testAWorkerServesOthersWhileARequestWaitsForALock(string $store): void
    {
        [$first, $second] = $this->twoWorkers($store);
        $session = $this->newSession($first);
        // A worker blocks for a lock until one of its handlers has waited by choice.
        $this->newSession($second);
        $waiter = (static fn () => yield [CURLOPT_URL => $second, CURLOPT_COOKIE => $session])();
        $others = (function () use ($second, $waiter) {
            for ($count = 0; $count < 50; $count++) {
                $this->assertSame('1', (yield [CURLOPT_URL => $second])->body);
            }
            $this->assertTrue($waiter->valid());
            unlink("{$this->site->data}/held");
        })();
        $holder = $this->whileHeld($first, $session, fn () => Swarm::run([$waiter, $others]));
        $this->assertSame(['2', '3'], [$holder->body, $waiter->getReturn()->body]);
    }

    public function testARedisLockOutlastsItsLeaseAndTheWaitForItIsBounded(): void
    {
        $url = $this->redisWorker($this->site->redis(), wait: 4, lease: 3);
        $session = $this->newSession($url);
        $holder = $this->whileHeld($url, $session, function () use ($url, $session) {
            $this->assertStringContainsString('still locked', Swarm::fetch($url, [CURLOPT_COOKIE => $session])->body);
            unlink("{$this->site->data}/held");
        });
        $this->assertSame(['2', '3'], [$holder->body, Swarm::fetch($url, [CURLOPT_COOKIE => $session])->body]);
    }

    public function testAStalledWorkerLosesItsRedisLockAndCannotOverwrite(): void
    {
        $redis = $this->site->redis();
        $stalled = $this->redisWorker($redis, wait: 30, lease: 1);
        $healthy = $this->redisWorker($redis, wait: 30, lease: 15);
        $session = $this->newSession($healthy);
        $count = static fn () => Swarm::fetch($healthy, [CURLOPT_COOKIE => $session])->body;
        $this->whileHeld($stalled, $session, function () use ($stalled, $count) {
            posix_kill($this->site->processes[$stalled]->pid, SIGSTOP);
            $counts = [$count(), $count()];
            unlink("{$this->site->data}/held");
            posix_kill($this->site->processes[$stalled]->pid, SIGCONT);
            $this->assertSame(['2', '3'], $counts);
        });
        $this->assertSame('4', $count());
        $this->assertStringContainsString('Failed to write session data', $this->site->complaints($stalled));
    }

    public function testAWorkerOutlivesARestartOfRedis(): void
    {
        $redis = $this->site->redis();
        $url = $this->site->worker([self::APP, "--redis=$redis"]);
        $this->assertSame('1', Swarm::fetch($url)->body);
        $this->site->processes[$redis]->stop();
        $this->assertSame([503, 503], [Swarm::fetch($url)->status, Swarm::fetch($url)->status]);
        $this->site->redis($redis);
        $this->assertSame('2', Swarm::fetch($url, [CURLOPT_COOKIE => $this->newSession($url)])->body);
    }

    public function testASecondSessionIsWrittenUnderItsOwnIdAfterAWriteHasThrown(): void
    {
        $redis = $this->site->redis();
        $url = $this->site->worker([self::APP, "--redis=$redis"]);
        [$first, $second] = [$this->newSession($url), $this->newSession($url)];
        $query = http_build_query(['redis' => $redis, 'then' => explode('=', $second)[1]]);
        $this->assertSame('thrown 41', Swarm::fetch("$url/?$query", [CURLOPT_COOKIE => $first])->body);
        $count = static fn (string $session) => Swarm::fetch($url, [CURLOPT_COOKIE => $session])->body;
        $this->assertSame(['2', '42'], [$count($first), $count($second)]);
    }

    private function twoWorkers(string $store): array
    {
        $options = $store === 'redis' ? [self::APP, '--redis=' . $this->site->redis()] : [self::APP];
        return [$this->site->worker($options), $this->site->worker($options)];
    }

    private function redisWorker(string $redis, float $wait, float $lease): string
    {
        return $this->site->worker([self::APP], "counter.redis=$redis\ncounter.wait=$wait\ncounter.lease=$lease");
    }

    private function newSession(string $url): string
    {
        return 'PHPSESSID=' . Swarm::fetch($url)->cookie('PHPSESSID');
    }

    private function whileHeld(string $url, string $session, \Closure $action): Reply
    {
        $holder = (static fn () => yield [CURLOPT_URL => "$url/?hold", CURLOPT_COOKIE => $session])();
        Swarm::run([$holder], function () use (&$action) {
            if ($action !== null && glob("{$this->site->data}/held") !== []) {
                $action();
                $action = null;
            }
        });
        $this->assertNull($action, 'The session was never held');
        return $holder->getReturn();
    }
}
