<?php

declare(strict_types=1);

namespace Scope\Bench;

use Scope\Tests\Support\Browser;
use Scope\Tests\Support\Reply;
use Scope\Tests\Support\Swarm;

/** Clients that fetch one page of a deployment over and over, and check it. */
final class Workload
{
    /** Each application's page, and what it must hold. */
    public const PAGES = ['Symfony' => ['/symfony/Ada', 'Dracula (1897)'], 'Classic' => ['/', 'Hello, Ada']];

    /** @var list<string> one for each client */
    private array $cookies = [];

    public function __construct(public readonly Deployment $deployment, private readonly string $app, int $clients)
    {
        while (count($this->cookies) < $clients) {
            $browser = new Browser($deployment->url);
            if ($app === 'Classic') {
                $browser->logIn('Ada');
            }
            $this->cookies[] = "PHPSESSID=$browser->session";
        }
        $this->run(1, 0);
        // opcache passes over files that are under two seconds old, such as Twig's cache now.
        sleep(3);
        $this->run(5, 50);
    }

    public function requestsPerCpuSecond(int $requests, int $waitMs): float
    {
        $each = intdiv($requests, count($this->cookies));
        $before = $this->deployment->cpuSeconds();
        $this->run($each, $waitMs);
        return $each * count($this->cookies) / ($this->deployment->cpuSeconds() - $before);
    }

    /** The deployment's memory while every client's request waits. */
    public function bytesWhileWaiting(): int
    {
        $bytes = null;
        $halfway = microtime(true) + 1.5;
        $this->run(1, 3000, function () use (&$bytes, $halfway): void {
            if ($bytes === null && microtime(true) > $halfway) {
                $bytes = $this->deployment->memoryBytes();
            }
        });
        return $bytes ?? throw new \RuntimeException('The requests did not wait');
    }

    /** @param (\Closure(): void)|null $meanwhile */
    private function run(int $requestsEach, int $waitMs, ?\Closure $meanwhile = null): void
    {
        [$path, $expected] = self::PAGES[$this->app];
        $url = "{$this->deployment->url}$path?wait=$waitMs";
        $client = static function (string $cookie) use ($requestsEach, $url, $expected): \Generator {
            for ($sent = 0; $sent < $requestsEach; $sent++) {
                $reply = yield [CURLOPT_URL => $url, CURLOPT_COOKIE => $cookie];
                if (!$reply instanceof Reply || $reply->status !== 200 || !str_contains($reply->body, $expected)) {
                    throw new \RuntimeException("A wrong answer from $url: " . json_encode($reply));
                }
            }
        };
        Swarm::run(array_map($client, $this->cookies), $meanwhile);
    }
}
