<?php

namespace Scope\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use Scope\Tests\Support\Tally;

/** Laravel and Symfony, with many logged-in users at once in one process. SCOPE_FULL_LOAD=1 runs it at full size. */
final class InstancesTest extends TestCase
{
    private const WAITS = 'query=0.05&call=0.05';

    private static ?FrameworkSite $services;
    private Process $server;
    private string $url;

    /** @var array<string, array{cookies: string, visits: int}> by name */
    private array $users = [];

    public static function setUpBeforeClass(): void
    {
        self::$services = new FrameworkSite();
    }

    public static function tearDownAfterClass(): void
    {
        self::$services = null;
    }

    protected function tearDown(): void
    {
        $this->server->stop();
    }

    #[TestWith(['laravel'])]
    #[TestWith(['symfony'])]
    public function testEveryUserGetsTheirOwnAnswerInFlatMemory(string $app): void
    {
        [$users, $visits] = getenv('SCOPE_FULL_LOAD') ? [200, 100] : [16, 24];
        $this->start($app, $users, instances: $users);
        $tally = new Tally();
        // So long that all overlap on a loaded machine too, which they can only if blocking calls suspend.
        for ($tries = 0; $tries < 10 && $this->statusOfServer()['instances'] < $users; $tries++) {
            $this->visit($tally, 1, 'query=0.5&call=0.5');
        }
        $this->visit($tally, $visits / 2, self::WAITS);
        $before = $this->memory();
        $this->visit($tally, $visits / 2, self::WAITS);
        $after = $this->memory();
        $growth = ($after['bytes'] - $before['bytes']) / ($users * $visits / 2);

        $this->report("$app: $tally->requests answers, " . array_sum($tally->mismatches) . ' wrong, '
            . round($before['bytes'] / 2 ** 20) . ' MB, and ' . round($growth) . ' bytes more for each request');
        $this->report(sprintf(
            'In the second half: %.1f s of CPU, and %d runs of the collector. A collection after it took %.2f s.',
            $after['cpu'] - $before['cpu'] - $before['collecting'],
            $after['runs_before'] - $before['runs'],
            $after['collecting'],
        ));
        $this->assertSame([], $tally->mismatches, $tally->examples . substr($this->server->output(), -4000));
        $status = $this->statusOfServer();
        $this->assertSame([$users, 0], [$status['booted'], $status['spoiled']]);
        $this->assertLessThan(100, $growth);
        $this->assertSame('', $this->server->output());
    }

    /** Without an instance a blocking call does not suspend, so these requests also wait on the loop. */
    #[TestWith(['laravel'])]
    #[TestWith(['symfony'])]
    public function testWithoutInstancesUsersGetEachOthersAnswers(string $app): void
    {
        [$users, $visits] = getenv('SCOPE_FULL_LOAD') ? [200, 5] : [8, 2];
        $tallies = [];
        foreach ([$users, 0] as $instances) {
            $this->start($app, $users, $instances);
            $this->visit($tallies[] = new Tally(), $visits, 'pause=0.3');
            $this->server->stop();
        }
        [$with, $without] = $tallies;

        $this->report("$app without instances: $without->requests answers, " . array_sum($without->mismatches)
            . ' wrong, of which ' . array_sum($without->leaks) . ' name another user');
        $this->assertSame([], $with->mismatches, $with->examples);
        $this->assertNotSame([], $without->leaks, $without->examples);
    }

    private function start(string $app, int $users, int $instances): void
    {
        $address = Process::freeAddress();
        $this->url = "http://$address";
        $this->server = new Process(
            [
                PHP_BINARY, '-d', 'extension=' . Site::extension(), '-d', 'opcache.enable_cli=1', '-d', 'apc.enable_cli=1',
                '-d', 'memory_limit=2G', '-d', 'opcache.file_update_protection=0',
                __DIR__ . '/apps/framework.php', realpath(FrameworkSite::APPS . "/$app"), $address, "$instances",
            ],
            self::$services->site->data . "/$address.log",
            self::$services->environment,
        );
        $this->server->waitForPort($address);
        $logIn = function (int $number) {
            $cookies = yield from FrameworkSite::logIn($this->url, "user$number");
            $this->users["user$number"] = ['cookies' => $cookies, 'visits' => 0];
        };
        // The first fills the framework's caches.
        Swarm::run([$logIn(1)]);
        Swarm::run(array_map($logIn, range(2, $users)));
    }

    /** Every user loads their page so many times, all users at once. */
    private function visit(Tally $tally, int $times, string $query): void
    {
        $client = function (string $name) use ($tally, $times, $query) {
            $user = &$this->users[$name];
            while ($times--) {
                $mark = "$name-" . ++$user['visits'];
                $reply = yield [
                    CURLOPT_URL => "$this->url/account?$query&mark=$mark",
                    CURLOPT_COOKIE => $user['cookies'],
                ];
                preg_match_all('~<dd>(.*)</dd>~', $reply->body, $shown);
                $tally->requests++;
                $expected = [200, $name, $name, $name, $mark, $mark, $mark, "$user[visits]"];
                $tally->compare('page', $expected, [$reply->status, ...$shown[1]], $mark);
                if (preg_grep("/^(?!$name\\b)user/", $shown[1])) {
                    $tally->leaks['page'] = ($tally->leaks['page'] ?? 0) + 1;
                }
            }
        };
        Swarm::run(array_map($client, array_keys($this->users)));
    }

    /** @return array<string, int|bool> */
    private function statusOfServer(): array
    {
        return json_decode(Swarm::fetch("$this->url/status")->body, true, flags: JSON_THROW_ON_ERROR);
    }

    /** @return array<string, int|float> */
    private function memory(): array
    {
        return json_decode(Swarm::fetch("$this->url/memory")->body, true, flags: JSON_THROW_ON_ERROR);
    }

    private function report(string $line): void
    {
        getenv('SCOPE_FULL_LOAD') && fwrite(STDERR, "\n$line\n");
    }
}
