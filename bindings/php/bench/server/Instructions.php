<?php

declare(strict_types=1);

namespace Scope\Bench;

use Scope\Adapters\Command\Phase;
use Scope\Adapters\Command\Release;
use Scope\Adapters\Command\SharedSocket;
use Scope\Adapters\Command\WorkerProcess;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Reply;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;

/** Counts the instructions of one request with callgrind. The difference between two runs cancels the boot. */
final class Instructions
{
    private const URI = '/account?query=0&call=0&mark=x';
    private const FEW = 10;
    private const MANY = 110;

    private readonly Site $site;
    private string $cookies = '';

    /** @var list<string> each NAME=VALUE */
    private readonly array $variables;

    public function __construct(private readonly Project $project, FrameworkSite $services)
    {
        $this->site = new Site();
        // Laravel sweeps its sessions in one request of fifty, at random, which would decide the count.
        $environment = $project->prepare($this->site, $services, false, ['SESSION_LOTTERY' => '0']);
        $this->variables = array_map(static fn (string $name) => "$name=$environment[$name]", array_keys($environment));
        $this->withWorker([], function (string $url): void {
            Swarm::run([$login = FrameworkSite::logIn($url, 'user1')]);
            $this->cookies = $login->getReturn();
        });
    }

    public function underServer(): float
    {
        return $this->perRequest(fn (array $callgrind, int $count) => $this->withWorker(
            $callgrind,
            function (string $url) use ($count): void {
                $client = function () use ($url, $count): \Generator {
                    $options = [CURLOPT_COOKIE => $this->cookies, CURLOPT_TIMEOUT_MS => 900_000];
                    for ($sent = 0; $sent < $count; $sent++) {
                        $reply = yield [CURLOPT_URL => $url . self::URI] + $options;
                        assert($reply instanceof Reply);
                        self::check($reply->body, 1);
                    }
                };
                Swarm::run([$client()]);
            },
        ));
    }

    public function inBareLoop(): float
    {
        return $this->perRequest(function (array $callgrind, int $count): void {
            $loop = [__DIR__ . '/bare-loop.php', $this->project->command()[1], self::URI, $this->cookies, "$count"];
            $process = new Process([...$this->php($callgrind), ...$loop], "{$this->site->data}/bare-$count.log");
            $process->wait(seconds: 900);
            self::check($process->output(), $count);
        });
    }

    private static function check(string $pages, int $count): void
    {
        if (substr_count($pages, '<dd>user1<') !== 3 * $count) {
            throw new \RuntimeException('A wrong answer: ' . substr($pages, -2000));
        }
    }

    /** @param \Closure(list<string>, int): void $serve */
    private function perRequest(\Closure $serve): float
    {
        $total = function (int $count) use ($serve): int {
            $file = getenv('KEEP_PROFILE') ?: "{$this->site->data}/counts";
            $serve(['valgrind', '-q', '--tool=callgrind', "--callgrind-out-file=$file"], $count);
            return (int) explode("\nsummary: ", (string) file_get_contents($file))[1];
        };
        $few = $total(self::FEW);
        return ($total(self::MANY) - $few) / (self::MANY - self::FEW);
    }

    /**
     * @param list<string> $prefix
     * @return list<string>
     */
    private function php(array $prefix): array
    {
        // The time limit's timer would tick some fifty times as often for each request as it does at full speed.
        $settings = ['-dopcache.enable_cli=1', '-dapc.enable_cli=1', '-dmemory_limit=1G', '-dmax_execution_time=0'];
        return ['env', ...$this->variables, ...$prefix, PHP_BINARY, '-c', Deployment::PHP_INI, ...$settings];
    }

    /**
     * Without a supervisor, so that callgrind has one process to count.
     *
     * @param list<string> $prefix
     * @param \Closure(string): void $use gets the URL
     */
    private function withWorker(array $prefix, \Closure $use): void
    {
        [$script, $app] = $this->project->command();
        $arguments = ['--deadline=0', "--as-worker-of=$app", $app];
        $command = [...$this->php($prefix), '-dextension=' . Site::extension(), $script, ...$arguments];
        $socket = new SharedSocket('127.0.0.1:0', 0600);
        $worker = new WorkerProcess(new Release($app, $command), $socket->stream);
        for (; $worker->phase === Phase::Booting; $worker->readReports()) {
            usleep(10_000);
            $worker->ending() === null || throw new \RuntimeException('The worker did not boot');
        }
        $worker->serve();
        $use($socket->url);
        for ($worker->drain(); $worker->ending() === null;) {
            usleep(10_000);
        }
    }
}
