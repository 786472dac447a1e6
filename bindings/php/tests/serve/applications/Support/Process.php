<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

use Closure;
use RuntimeException;

/** A service that lives as long as this object, and what Linux knows of it. */
final class Process
{
    /** @var resource */
    private $handle;
    public readonly int $pid;

    /**
     * @param list<string> $command
     * @param array<string, string> $environment
     */
    public function __construct(array $command, private readonly string $log, array $environment = [])
    {
        $streams = [['file', '/dev/null', 'r'], ['file', $log, 'a'], ['file', $log, 'a']];
        // It must not outlive a test that crashes.
        $bound = ['setpriv', '--pdeathsig', 'TERM', ...$command];
        $this->handle = proc_open($bound, $streams, $pipes, null, $environment + getenv())
            ?: throw new RuntimeException("Cannot start $command[0]");
        $this->pid = proc_get_status($this->handle)['pid'];
    }

    public function __destruct()
    {
        $this->stop();
    }

    public static function freeAddress(): string
    {
        $socket = stream_socket_server('tcp://127.0.0.1:0') ?: throw new RuntimeException('There is no free port');
        return (string) stream_socket_get_name($socket, false);
    }

    public function stop(int $signal = SIGTERM): void
    {
        if (is_resource($this->handle)) {
            proc_terminate($this->handle, $signal);
            proc_close($this->handle);
        }
    }

    /** Waits for it to end by itself, and returns its exit status. */
    public function wait(int $seconds = 60): int
    {
        for ($deadline = time() + $seconds; ($status = proc_get_status($this->handle))['running']; usleep(10_000)) {
            time() < $deadline || throw new RuntimeException("It did not end. The output:\n{$this->output()}");
        }
        proc_close($this->handle);
        return $status['exitcode'];
    }

    public function output(): string
    {
        return (string) file_get_contents($this->log);
    }

    /** @param Closure(): bool $holds */
    public function waitUntil(string $what, Closure $holds): void
    {
        for ($deadline = time() + 60; !$holds(); usleep(10_000)) {
            if (time() > $deadline || !proc_get_status($this->handle)['running']) {
                throw new RuntimeException("Waited in vain until $what. The output:\n" . substr($this->output(), -4000));
            }
        }
    }

    public function waitForPort(string $address): void
    {
        $this->waitUntil("$address accepts", static fn () => @stream_socket_client("tcp://$address") !== false);
    }

    /** @return list<string> what each descriptor refers to */
    public function descriptors(): array
    {
        return array_map(static fn (string $link) => (string) @readlink($link), glob("/proc/$this->pid/fd/*") ?: []);
    }

    /** User and system time, children included. */
    public function cpuSeconds(): float
    {
        return $this->sum('schedstat', '/^(\d+)/') / 1e9;
    }

    /**
     * The proportional set size, children included: a page that they share counts once. Mapped files
     * are left out, because their share changes whenever an unrelated PHP starts or ends.
     */
    public function memoryBytes(): int
    {
        $kilobytes = fn (string $kind) => $this->sum('smaps_rollup', "/^Pss_$kind: +(\\d+) kB/m");
        return ($kilobytes('Anon') + $kilobytes('Shmem')) * 1024;
    }

    /** What it holds through malloc(), less large blocks. memory_get_usage() does not see it. */
    public function mallocBytes(): int
    {
        return $this->sum('smaps', '/\[heap\]\nSize: +(\d+) kB/') * 1024;
    }

    /** @return list<int> */
    public function children(): array
    {
        $children = [];
        foreach (glob('/proc/[0-9]*/status') ?: [] as $file) {
            if (str_contains((string) @file_get_contents($file), "\nPPid:\t$this->pid\n")) {
                $children[] = (int) basename(dirname($file));
            }
        }
        return $children;
    }

    private function sum(string $file, string $pattern): int
    {
        $sum = 0;
        foreach ([$this->pid, ...$this->children()] as $pid) {
            $sum += preg_match($pattern, (string) file_get_contents("/proc/$pid/$file"), $match) === 1
                ? (int) $match[1]
                : throw new RuntimeException("Cannot read /proc/$pid/$file");
        }
        return $sum;
    }
}
