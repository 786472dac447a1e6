<?php

declare(strict_types=1);

namespace Scope\Bench;

use Scope\Tests\Support\Command;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;

/** A project behind a URL, with room for a given number of requests at once. */
final class Deployment
{
    public const PHP_INI = __DIR__ . '/php.ini';

    private function __construct(private readonly Site $site, public readonly string $url)
    {
    }

    public static function scope(Project $project, FrameworkSite $services, int $capacity): self
    {
        $site = new Site();
        $environment = $project->prepare($site, $services, isPersistent: false);
        $environment['COLLECTOR_LOG'] = "$site->data/collections";
        [$script, $app] = $project->command();
        $php = ['-c', self::PHP_INI, '-d', 'extension=' . getenv('COLLECTOR_CLOCK')];
        // One worker may get every client, while the other keeps an instance. A busy machine must not replace them.
        $arguments = ['--workers=2', '--stall=0', '--instances=' . ($capacity + 1), $app];
        return new self($site, (new Command($site, $arguments, $environment, $php, $script))->url);
    }

    /** It preloads the classes that a first deployment needed for the same pages. */
    public static function fpm(Project $project, FrameworkSite $services, int $capacity): self
    {
        if ($project === Project::Plain) {
            return self::fpmPreloading(null, $project, $services, $capacity);
        }
        $trial = self::fpmPreloading(null, $project, $services, 1);
        new Workload($trial, $services, clients: 1, waitSeconds: 0.0);
        return self::fpmPreloading(Swarm::fetch("$trial->url/cached-scripts")->body, $project, $services, $capacity);
    }

    public function cpuSeconds(): float
    {
        return array_sum(array_map(static fn (Process $process) => $process->cpuSeconds(), $this->site->processes));
    }

    public function collectorSeconds(): float
    {
        return array_sum(array_map(intval(...), @file("{$this->site->data}/collections") ?: [])) / 1e9;
    }

    public function memoryBytes(): int
    {
        return array_sum(array_map(static fn (Process $process) => $process->memoryBytes(), $this->site->processes));
    }

    /** A worker that was replaced would have taken its CPU time with it. */
    public function checkLogs(): void
    {
        foreach ($this->site->processes as $process) {
            $complaints = str_replace("Listening on $this->url\n", '', $process->output());
            $complaints === '' || throw new \RuntimeException('The server logged: ' . substr($complaints, 0, 2000));
        }
    }

    private static function fpmPreloading(?string $scripts, Project $project, FrameworkSite $services, int $size): self
    {
        $site = new Site();
        $address = Process::freeAddress();
        $isRoot = posix_geteuid() === 0;
        $values = [
            '@data@' => $site->data,
            '@here@' => __DIR__,
            '@folder@' => $project->folder(),
            '@address@' => $address,
            '@workers@' => (string) $size,
            '@user@' => $isRoot ? 'user root;' : '',
        ];
        foreach (['fpm.conf', 'nginx.conf'] as $name) {
            file_put_contents("$site->data/$name", strtr((string) file_get_contents(__DIR__ . "/$name"), $values));
        }
        file_put_contents("$site->data/scripts", $scripts);
        $site->processes['fpm'] = $fpm = new Process(
            [
                (string) getenv('PHP_FPM'), '-F', '-c', self::PHP_INI, '-y', "$site->data/fpm.conf",
                ...$scripts === null ? [] : ['-d', 'opcache.preload=' . __DIR__ . '/preload.php'],
                ...$isRoot ? ['-d', 'opcache.preload_user=root', '--allow-to-run-as-root'] : [],
            ],
            "$site->data/fpm.log",
            ['PRELOAD_PROJECT' => $project->folder(), 'PRELOAD_LIST' => "$site->data/scripts"]
                + $project->prepare($site, $services, isPersistent: true),
        );
        $isUp = static fn () => file_exists("$site->data/fpm.sock") && count($fpm->children()) === $size;
        $fpm->waitUntil('its workers run', $isUp);
        $command = ['nginx', '-e', 'stderr', '-c', "$site->data/nginx.conf"];
        $site->processes['nginx'] = new Process($command, "$site->data/nginx.log");
        $site->processes['nginx']->waitForPort($address);
        return new self($site, "http://$address");
    }
}
