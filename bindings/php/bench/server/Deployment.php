<?php

declare(strict_types=1);

namespace Scope\Bench;

use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;

/** Both applications behind one URL, with room for a given number of requests at once. */
final class Deployment
{
    private function __construct(private readonly Site $site, public readonly string $url)
    {
    }

    public static function scope(int $capacity): self
    {
        $site = new Site();
        return new self($site, $site->worker(["--connections=$capacity"]));
    }

    public static function fpm(int $capacity): self
    {
        $site = new Site();
        $address = Process::freeAddress();
        $example = dirname(__DIR__, 4) . '/examples/php-server';
        $isRoot = posix_geteuid() === 0;
        $values = [
            '@data@' => $site->data,
            '@example@' => $example,
            '@address@' => $address,
            '@workers@' => (string) $capacity,
            '@user@' => $isRoot ? 'user root;' : '',
        ];
        foreach (['fpm.conf', 'nginx.conf'] as $name) {
            file_put_contents("$site->data/$name", strtr((string) file_get_contents(__DIR__ . "/$name"), $values));
        }
        $command = [(string) getenv('PHP_FPM'), '-F', '-c', "$example/php.ini", '-y', "$site->data/fpm.conf"];
        $site->processes['fpm'] = $fpm = new Process(
            $isRoot ? [...$command, '--allow-to-run-as-root'] : $command,
            "$site->data/fpm.log",
            ['APP_DATA' => $site->data],
        );
        $fpm->waitUntil('its workers run', static fn () => count($fpm->children()) === $capacity);
        $command = ['nginx', '-e', 'stderr', '-c', "$site->data/nginx.conf"];
        $site->processes['nginx'] = new Process($command, "$site->data/nginx.log");
        $site->processes['nginx']->waitForPort($address);
        return new self($site, "http://$address");
    }

    public function cpuSeconds(): float
    {
        return array_sum(array_map(static fn (Process $process) => $process->cpuSeconds(), $this->site->processes));
    }

    public function memoryBytes(): int
    {
        return array_sum(array_map(static fn (Process $process) => $process->memoryBytes(), $this->site->processes));
    }
}
