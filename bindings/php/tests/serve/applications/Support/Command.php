<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

/** A run of scope-server, as Composer installs it. */
final class Command
{
    public const SCRIPT = __DIR__ . '/../vendor/bin/scope-server';

    public readonly Process $process;
    public readonly string $url;

    /**
     * @param list<string> $arguments
     * @param array<string, string> $environment
     * @param list<string> $php options of PHP itself
     */
    public function __construct(
        Site $site,
        array $arguments,
        array $environment = [],
        array $php = [],
        string $script = self::SCRIPT,
    ) {
        $name = 'command-' . count($site->processes);
        // On a busy machine a sound worker can stand still for seconds.
        $arguments = ['--listen=127.0.0.1:0', '--stall=60', ...$arguments];
        $site->processes[$name] = $this->process = new Process(
            [PHP_BINARY, ...$php, '-d', 'extension=' . Site::extension(), $script, ...$arguments],
            "$site->data/$name.log",
            $environment + ['APP_DATA' => $site->data],
        );
        $this->waitForLog("Listening on .*\n");
        $this->url = explode("\n", explode('Listening on ', $this->process->output())[1])[0];
    }

    public function waitForLog(string $pattern, int $times = 1): void
    {
        $isLogged = fn () => preg_match_all("~$pattern~", $this->process->output()) >= $times;
        $this->process->waitUntil("it logs $pattern", $isLogged);
    }

    public function signal(int $signal): void
    {
        posix_kill($this->process->pid, $signal);
    }

    /** @param array<int, mixed> $options */
    public function get(string $path, array $options = []): Reply
    {
        return Swarm::fetch($this->url . $path, $options);
    }

    /** @return list<int|float> the ports of the clients that a worker has accepted */
    public function clientPorts(int $pid): array
    {
        $open = array_map(static fn (string $link) => @readlink($link), glob("/proc/$pid/fd/*") ?: []);
        $port = sprintf('%04X', parse_url($this->url, PHP_URL_PORT));
        $pattern = "/^ *\d+: \w+:$port \w+:(\w+) 01(?: +\S+){5} +(\d+)/m";
        preg_match_all($pattern, (string) file_get_contents("/proc/$pid/net/tcp"), $rows, PREG_SET_ORDER);
        $own = array_filter($rows, static fn (array $row) => in_array("socket:[$row[2]]", $open, true));
        return array_map(hexdec(...), array_column($own, 1));
    }

    /** What it has printed besides its address. */
    public function complaints(): string
    {
        return str_replace("Listening on $this->url\n", '', $this->process->output());
    }
}
