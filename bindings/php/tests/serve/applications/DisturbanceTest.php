<?php

namespace Scope\Tests;

use Generator;
use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\Command;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Reply;
use Scope\Tests\Support\Swarm;

/** Logged-in users load two workers of scope-server while things go wrong. DISTURBANCE_ROUNDS repeats it. */
final class DisturbanceTest extends TestCase
{
    private const USERS = 24;

    private FrameworkSite $services;
    private Command $server;
    private bool $isOver = false;

    /** The statuses that the present disturbance excuses, and when each was last excused. */
    private array $excused = [];
    private array $excusedUntil = [];

    /** The clients' ports that the killed workers had accepted. */
    private array $doomedPorts = [];
    private array $outcomes = ['right' => 0, 'lost' => 0, 500 => 0, 503 => 0];

    #[TestWith(['laravel'])]
    #[TestWith(['symfony'])]
    public function testEveryRequestGetsItsOwnAnswerOrAnHonestError(string $app): void
    {
        $this->services = new FrameworkSite();
        $arguments = ['--workers=2', '--instances=16', FrameworkSite::APPS . "/$app"];
        $this->server = new Command($this->services->site, $arguments, $this->services->environment);
        $cookies = array_map(fn ($user) => FrameworkSite::logIn($this->server->url, "user$user"), range(1, self::USERS));
        Swarm::run($cookies);

        $users = array_map(fn ($index) => $this->user($index + 1, $cookies[$index]->getReturn()), array_keys($cookies));
        Swarm::run([...$users, $this->disturb((int) getenv('DISTURBANCE_ROUNDS') ?: 1)]);

        fprintf(STDERR, "\n%s, disturbed: %s\n", $app, json_encode($this->outcomes));
        $this->assertGreaterThan(0, $this->outcomes['lost']);
        $this->server->signal(SIGTERM);
        $this->assertSame(0, $this->server->process->wait());
        $this->assertSame(0, preg_match('/Worker \d+ (exited|was ended by signal (?!9,))/', $this->server->complaints()));
    }

    protected function tearDown(): void
    {
        unset($this->services, $this->server);
    }

    private function disturb(int $rounds): Generator
    {
        for ($round = 1; $round <= $rounds; $round++) {
            yield from $this->calm();
            $this->server->signal(SIGHUP);
            yield from $this->until(fn () => substr_count($this->server->complaints(), 'Reloaded') === $round);
            yield from $this->calm();

            $this->assertSame(500, (yield $this->request('/trials/loop'))->status);
            yield from $this->calm();

            // A retiring worker refuses what it has accepted and not begun.
            $this->excused = [503];
            $this->assertSame(500, (yield $this->request('/trials/fatal'))->status);
            yield from $this->calm();

            yield from $this->until($this->killBusyWorker(...));
            yield from $this->calm();

            $this->excused = [500];
            $failed = $this->outcomes[500];
            $this->services->site->processes['mariadb']->stop();
            yield from $this->until(fn () => $this->outcomes[500] > $failed + self::USERS);
            $this->services->startDatabase();
            yield from $this->calm();
        }
        yield from $this->calm();
        $this->isOver = true;
    }

    /** Waits for two workers and many right answers in a row. After that, nothing is excused. */
    private function calm(): Generator
    {
        do {
            $before = $this->outcomes;
            yield from $this->until(fn () => $this->outcomes['right'] > $before['right'] + 4 * self::USERS);
        } while (array_slice($before, 1) !== array_slice($this->outcomes, 1) || count($this->workers()) !== 2);
        $this->excusedUntil = array_fill_keys($this->excused, hrtime(true)) + $this->excusedUntil;
        $this->excused = [];
    }

    private function until(\Closure $holds): Generator
    {
        for ($deadline = time() + 120; !$holds();) {
            time() < $deadline || $this->fail('No progress: ' . substr($this->server->complaints(), -3000));
            yield [CURLOPT_URL => $this->services->environment['UPSTREAM_URL'] . '/?seconds=0.02'];
        }
    }

    private function workers(): array
    {
        return $this->server->process->children();
    }

    private function killBusyWorker(): bool
    {
        $pid = $this->workers()[array_rand($this->workers())];
        posix_kill($pid, SIGSTOP);
        $this->server->process->waitUntil('it stops', fn () => str_contains(file_get_contents("/proc/$pid/stat"), ') T '));
        $ports = $this->server->clientPorts($pid);
        array_push($this->doomedPorts, ...$ports);
        posix_kill($pid, count($ports) >= 4 ? SIGKILL : SIGCONT);
        return count($ports) >= 4;
    }

    /** On a connection that it had used before, curl would repeat a lost request in silence. */
    private function request(string $path): array
    {
        return [CURLOPT_URL => $this->server->url . $path, CURLOPT_FRESH_CONNECT => true, CURLOPT_FORBID_REUSE => true];
    }

    private function user(int $number, string $cookies): Generator
    {
        for ($sent = 1, $visits = 0, $outcome = 'right'; !$this->isOver; $sent++) {
            $sentAt = hrtime(true);
            $mark = "mark-$number-$sent";
            $reply = yield [CURLOPT_COOKIE => $cookies] + $this->request("/account?query=0.01&call=0.01&mark=$mark");
            // A worker can die while it writes the session, and Symfony logs out a user whom it cannot load.
            if ($reply->status === 302 && in_array($outcome, ['lost', 500], true)) {
                [$cookies, $visits] = [yield from $this->logInAgain("user$number"), 0];
                continue;
            }
            $this->outcomes[$outcome = $this->judge($reply, $sentAt)]++;
            if ($outcome === 'right') {
                preg_match_all('~<dd>(.*?)</dd>~', $reply->body, $shown);
                $expected = [...array_fill(0, 3, "user$number"), $mark, $mark, $mark];
                $this->assertSame($expected, array_slice($shown[1], 0, 6));
                $this->assertGreaterThan($visits, $visits = (int) $shown[1][6]);
            } else {
                $this->assertDoesNotMatchRegularExpression('/user\d|mark-/', $reply->body);
            }
        }
    }

    private function logInAgain(string $name): Generator
    {
        while (true) {
            $sentAt = hrtime(true);
            try {
                return yield from FrameworkSite::logIn($this->server->url, $name);
            } catch (\RuntimeException $error) {
                $this->isExcused(500, $sentAt) || throw $error;
                $this->outcomes[500]++;
            }
        }
    }

    private function isExcused(int $status, int $sentAt): bool
    {
        return in_array($status, $this->excused) || $sentAt < ($this->excusedUntil[$status] ?? 0);
    }

    private function judge(Reply $reply, int $sentAt): string|int
    {
        if ($reply->error !== '') {
            $this->assertContains($reply->localPort, $this->doomedPorts, "A living worker lost one: $reply->error");
            return 'lost';
        }
        if ($reply->status === 200) {
            return 'right';
        }
        if (!$this->isExcused($reply->status, $sentAt)) {
            $this->fail("Status $reply->status for no reason: " . substr($this->server->complaints(), -3000));
        }
        return $reply->status;
    }
}
