<?php

// Servers that a test can freeze, so that a call is sure to wait, and kill in the middle of one.

require_once __DIR__ . '/../databases.inc';

final class Daemon
{
    private const STOP = 19;
    private const CONTINUE = 18;
    private const KILL = 9;

    private array $frozen = [];
    public readonly string $address;
    private readonly int $pid;

    // `$start` returns an address, and the server's own process is in the file that `$pidFile` names.
    public function __construct(Closure $start, Closure $pidFile)
    {
        register_shutdown_function($this->thaw(...));
        $this->address = $start();
        // MariaDB listens before it writes that file.
        for ($tries = 0; ($pid = (int) @file_get_contents($pidFile($this->address))) <= 1; $tries++) {
            $tries < 3000 ? usleep(10000) : exit("The server has no process\n");
        }
        $this->pid = $pid;
    }

    public static function of(string ...$command): self
    {
        return new self(
            fn () => start_server('sh', '-c', 'echo $$ >pid; exec "$@"', 'sh', ...$command),
            fn ($socket) => dirname($socket) . '/pid',
        );
    }

    public function freeze(): void
    {
        $this->stop($this->pid);
        foreach (array_filter(explode(' ', file_get_contents("/proc/$this->pid/task/$this->pid/children"))) as $child) {
            $this->stop((int) $child);
        }
    }

    public function thaw(): void
    {
        $this->signal(self::CONTINUE);
    }

    public function kill(): void
    {
        $this->frozen || $this->freeze();
        $this->signal(self::KILL);
    }

    private function stop(int $pid): void
    {
        posix_kill($this->frozen[] = $pid, self::STOP);
        foreach (glob("/proc/$pid/task/*/stat") as $thread) {
            while (preg_match('/\) [RSD] /', (string) @file_get_contents($thread))) {
                time_nanosleep(0, 100_000);
            }
        }
    }

    private function signal(int $signal): void
    {
        while ($this->frozen) {
            posix_kill(array_pop($this->frozen), $signal);
        }
    }
}

function mariadb(): Daemon
{
    return new Daemon(start_mariadb(...), fn ($socket) => glob(dirname($socket) . '/*.pid')[0] ?? '/dev/null');
}

function postgresql(): Daemon
{
    return new Daemon(start_postgresql(...), fn ($dsn) => sscanf($dsn, 'host=%s')[0] . '/data/postmaster.pid');
}
