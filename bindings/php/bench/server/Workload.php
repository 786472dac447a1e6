<?php

declare(strict_types=1);

namespace Scope\Bench;

use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Reply;
use Scope\Tests\Support\Swarm;

/** Logged-in users who each fetch their account page over and over, and check it. They keep their connections. */
final class Workload
{
    private const WARMING_TURNS = 3;

    /** @var array<string, string> by user */
    public readonly array $cookies;

    /** @var list<float> of the requests that were measured, in seconds */
    private array $latencies = [];
    private readonly Swarm $swarm;
    private float $cpuSeconds = 0.0;
    private float $collectorSeconds = 0.0;

    /** @var list<float> requests per CPU-second in each round */
    private array $speeds = [];

    public function __construct(
        private readonly Deployment $deployment,
        private readonly FrameworkSite $services,
        int $clients,
        private readonly float $waitSeconds,
    ) {
        $logins = [];
        foreach (range(1, $clients) as $number) {
            $logins["user$number"] = FrameworkSite::logIn($deployment->url, "user$number");
        }
        $this->swarm = new Swarm($clients);
        $this->swarm->drive(array_values($logins));
        $this->cookies = array_map(static fn (\Generator $login): string => $login->getReturn(), $logins);
        // It makes every instance that the load can need.
        $this->bytesInFlight();
        for ($turn = 0; $turn < self::WARMING_TURNS; $turn++) {
            $this->run(0, $waitSeconds, $waitSeconds);
        }
    }

    public function measureRound(float $seconds): void
    {
        [$cpu, $collector] = [$this->deployment->cpuSeconds(), $this->deployment->collectorSeconds()];
        $latencies = $this->run($seconds, $this->waitSeconds, $this->waitSeconds);
        $this->cpuSeconds += $spent = $this->deployment->cpuSeconds() - $cpu;
        $this->collectorSeconds += $this->deployment->collectorSeconds() - $collector;
        $this->speeds[] = count($latencies) / $spent;
        array_push($this->latencies, ...$latencies);
        $this->deployment->checkLogs();
    }

    public function requestsPerCpuSecond(): float
    {
        return self::quantile($this->speeds, 0.5);
    }

    public function latency(float $quantile): float
    {
        return self::quantile($this->latencies, $quantile);
    }

    public function collectorShare(): float
    {
        return $this->collectorSeconds / $this->cpuSeconds;
    }

    /** The deployment's memory while every client's request is in its query. */
    public function bytesInFlight(): int
    {
        $database = new \PDO("mysql:unix_socket={$this->services->environment['DB_SOCKET']}", 'root');
        $sleepers = $database->prepare("SELECT id FROM information_schema.processlist WHERE state = 'User sleep'");
        $bytes = null;
        $sample = function () use ($sleepers, &$bytes): void {
            if ($bytes === null && $sleepers->execute() && count($sleepers->fetchAll()) === count($this->cookies)) {
                $bytes = $this->deployment->memoryBytes();
            }
            usleep(20_000);
        };
        // The first request must still wait when the last reaches its query, on a busy machine too.
        for ($seconds = 1 + intdiv(count($this->cookies), 100); $bytes === null && $seconds < 30; $seconds *= 2) {
            $this->run(0, $seconds, 0, $sample);
        }
        return $bytes ?? throw new \RuntimeException('The requests were never all in flight');
    }

    /** @param list<float> $values */
    private static function quantile(array $values, float $quantile): float
    {
        sort($values);
        return $values[(int) (count($values) * $quantile)];
    }

    /**
     * Each client sends one request, and then more until $seconds have passed.
     *
     * @param (\Closure(): void)|null $meanwhile
     * @return list<float> how long each request took
     */
    private function run(float $seconds, float $query, float $call, ?\Closure $meanwhile = null): array
    {
        $latencies = [];
        $end = hrtime(true) + $seconds * 1e9;
        $url = "{$this->deployment->url}/account?query=$query&call=$call";
        $client = static function (string $user, string $cookies) use ($end, $url, &$latencies): \Generator {
            for ($sent = 0; $sent === 0 || hrtime(true) < $end; $sent++) {
                $reply = yield [CURLOPT_URL => "$url&mark=$user.$sent", CURLOPT_COOKIE => $cookies];
                assert($reply instanceof Reply);
                if ([substr_count($reply->body, ">$user<"), substr_count($reply->body, ">$user.$sent<")] !== [3, 3]) {
                    throw new \RuntimeException("A wrong answer for $user from $url: " . json_encode($reply));
                }
                $latencies[] = $reply->seconds;
            }
        };
        $this->swarm->drive(array_map($client, array_keys($this->cookies), $this->cookies), $meanwhile);
        return $latencies;
    }
}
