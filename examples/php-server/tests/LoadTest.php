<?php

namespace Example\Tests;

use Example\Tests\Support\Site;
use Example\Tests\Support\Swarm;
use Example\Tests\Support\Tally;
use Example\Tests\Support\Visitor;
use PHPUnit\Framework\TestCase;

/** LOAD_REQUESTS shortens the main run. */
final class LoadTest extends TestCase
{
    private const CLIENTS = 1000;
    private const ROUNDS = 4;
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
        for ($round = 1; $round <= self::ROUNDS; $round++) {
            $this->load($visitors, $url, intdiv($total * $round, self::ROUNDS));
            $this->assertSame([], $tally->mismatches, $tally->examples . substr($site->complaints($url), 0, 2000));
            $rests[] = $rest = $this->atRest($site, $url, $idle);
            fprintf(STDERR, "\n%d requests, %d disconnects: %s", $tally->requests, $tally->disconnects, json_encode($rest));
        }
        fwrite(STDERR, "\n");

        $this->assertSame('', $site->complaints($url));
        $this->assertGreaterThan($total / 200, $tally->disconnects);
        $this->assertGreaterThan(self::CLIENTS / 2, $rest['busiest']);
        $this->assertSame(array_fill(0, self::ROUNDS, 0), array_column($rests, 'temporary files'));
        // Tables keep the size of the busiest moment so far. In the full run, 8 bytes a request would exceed this.
        $this->assertLessThan($rests[0]['heap'] + (1 << 20), $rest['heap']);
        $this->assertLessThan($rests[0]['memory'] * 1.25, $rest['memory']);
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

    private function load(array $visitors, string $url, int $total): void
    {
        Swarm::run(array_map(static fn (Visitor $visitor) => $visitor->visit($url, $total), $visitors));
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
            'memory' => $worker->memoryBytes(),
            'descriptors' => count($idle),
            'temporary files' => count(glob("$site->data/tmp/*")),
        ];
    }
}
