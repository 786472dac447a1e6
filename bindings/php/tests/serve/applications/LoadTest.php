<?php

namespace Scope\Tests;

use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use Scope\Tests\Support\Tally;
use Scope\Tests\Support\Visitor;
use PHPUnit\Framework\TestCase;

/** LOAD_REQUESTS shortens the main run. */
final class LoadTest extends TestCase
{
    private const CLIENTS = 1000;
    private const ROUNDS = 8;
    private const OPTIONS = ['--app=' . __DIR__ . '/apps/mirror.php', '--connections=1000'];

    public function testNoAnswerHoldsAnotherRequestsDataAndNothingPilesUp(): void
    {
        $site = new Site();
        $url = $site->worker(self::OPTIONS);
        $idle = $site->processes[$url]->descriptors();
        $tally = new Tally();
        $visitors = $this->visitors(self::CLIENTS, $tally);
        $total = (int) (getenv('LOAD_REQUESTS') ?: 200_000);
        $rests = [];
        $connections = $sampledAt = 0;
        $countConnections = static function () use ($site, $url, $idle, &$connections, &$sampledAt): void {
            if ($sampledAt !== time()) {
                $sampledAt = time();
                $sockets = preg_grep('/^socket:/', array_diff($site->processes[$url]->descriptors(), $idle));
                $connections = max($connections, count($sockets));
            }
        };
        for ($round = 1; $round <= self::ROUNDS; $round++) {
            $this->load($visitors, $url, intdiv($total * $round, self::ROUNDS), $countConnections);
            $this->assertSame([], $tally->mismatches, $tally->examples . substr($site->complaints($url), 0, 2000));
            $rests[] = $rest = $this->atRest($site, $url, $idle);
            fprintf(STDERR, "\n%d requests, %d disconnects: %s", $tally->requests, $tally->disconnects, json_encode($rest));
        }
        fwrite(STDERR, "\nMost connections at once: $connections\n");

        $this->assertSame('', $site->complaints($url));
        $this->assertGreaterThan($total / 200, $tally->disconnects);
        $this->assertGreaterThan(self::CLIENTS * 0.9, $connections);
        $this->assertGreaterThan(self::CLIENTS / 10, $rest['busiest']);
        $this->assertSame(array_fill(0, self::ROUNDS, 0), array_column($rests, 'temporary files'));
        $this->assertFlat(array_column($rests, 'heap'), $total / self::ROUNDS);
        $this->assertFlat(array_column($rests, 'malloc'), $total / self::ROUNDS);
        $this->assertLessThan($rests[0]['memory'] * 2, $rest['memory']);
    }

    public function testTheSameCheckFindsLeaksWithIsolationOff(): void
    {
        $site = new Site();
        $tally = new Tally();
        $this->load($this->visitors(100, $tally), $site->worker(self::OPTIONS, 'mirror.shared=1'), 1000);
        fprintf(STDERR, "\nIsolation off, leaks in 1000 requests: %s\n", json_encode($tally->leaks));
        $kinds = ['input', 'session', 'headers', 'timezone', 'locale', 'ini'];
        $this->assertEqualsCanonicalizing($kinds, array_keys($tally->leaks));
        $this->assertEqualsCanonicalizing($kinds, array_keys($tally->mismatches), $tally->examples);
    }

    public function testNoRequestIsServedWithOneOfTheExtensionsSettingsOff(): void
    {
        $site = new Site();
        $url = $site->worker(self::OPTIONS, 'scope.session=0');
        $this->assertSame(500, Swarm::fetch($url)->status);
        $this->assertStringContainsString('while scope.session is off', $site->complaints($url));
    }

    public function testNothingLeaksWithSessionsInRedisAndFibersCapturedAtStart(): void
    {
        $site = new Site();
        $url = $site->worker([...self::OPTIONS, '--redis=' . $site->redis()], 'scope.fiber_capture=start');
        $idle = $site->processes[$url]->descriptors();
        $tally = new Tally();
        $this->load($this->visitors(200, $tally), $url, 5000);
        $this->assertSame([], $tally->mismatches, $tally->examples);
        $this->atRest($site, $url, $idle);
        $this->assertSame('', $site->complaints($url));
    }

    private function visitors(int $count, Tally $tally): array
    {
        return array_map(static fn (int $number) => new Visitor($number, $tally), range(1, $count));
    }

    private function load(array $visitors, string $url, int $total, ?\Closure $meanwhile = null): void
    {
        Swarm::run(array_map(static fn (Visitor $visitor) => $visitor->visit($url, $total), $visitors), $meanwhile);
    }

    /** A table doubles now and then, at the busiest moment so far. A leak grows in every round. */
    private function assertFlat(array $bytes, float $requestsPerRound): void
    {
        $growths = array_map(static fn ($a, $b) => $b - $a, array_slice($bytes, 0, -1), array_slice($bytes, 1));
        $this->assertLessThan(1, min($growths) / $requestsPerRound, 'Bytes a request: ' . json_encode($bytes));
        $this->assertLessThan(3 << 20, array_sum($growths));
    }

    /** Waits until every request's scope is freed and its descriptors are closed, then measures the worker. */
    private function atRest(Site $site, string $url, array $idle): array
    {
        $worker = $site->processes[$url];
        $worker->waitUntil('no scope is left', function () use ($url, &$inside) {
            $inside = json_decode(Swarm::fetch($url)->body, true);
            return $inside['scopes'] === 0;
        });
        $worker->waitUntil('its descriptors are as at first', static fn () => $worker->descriptors() === $idle);
        return [
            'busiest' => $inside['busiest'],
            'heap' => $inside['heap'],
            'malloc' => $worker->mallocBytes(),
            'memory' => $worker->memoryBytes(),
            'descriptors' => count($idle),
            'temporary files' => count(glob("$site->data/tmp/*")),
        ];
    }
}
