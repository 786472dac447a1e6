<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

use InvalidArgumentException;

/**
 * The command line. getopt() would pass over a misspelt option in silence.
 *
 * @internal
 */
final class Options
{
    public const USAGE = <<<'TEXT'
        Usage: scope-server [OPTION...] APP

        APP is the folder of a Laravel or Symfony project, or a PHP file. The file returns a closure
        that boots the application and returns its request handler.

          --listen=ADDRESS     HOST:PORT or unix:PATH; 127.0.0.1:8080 by default, and port 0 takes a free one
          --workers=N          processes; one for each core by default
          --instances=N        booted copies of the application in all workers together, and so the
                               requests that run at once; 64 by default
          --queue=N            further requests that a worker lets wait before it answers 503; 512 by default
          --connections=N      clients of each worker, while more wait to be accepted; 4096 by default
          --deadline=SECONDS   cancel a request that has sent nothing for so long; 60 by default, 0 for never
          --grace=SECONDS      how long a stopping worker's requests may go on; 60 by default
          --stall=SECONDS      replace a worker that has stood still for so long; 5 by default, 0 for never
          --public=FOLDER      static files; by default the folder "public" in or beside APP, and empty for none
          --access-log=FILE    append a line for each response, with - for standard output; off by default
          --status=PATH        show a worker's numbers at this path of the site; off by default
          --socket-mode=MODE   who may connect to a Unix socket; 660 by default
          -d NAME=VALUE        a PHP setting for the workers

        SIGHUP loads new code, and SIGTERM stops. Both let the requests in hand finish.

        TEXT;

    public string $app;
    public string $listen = '127.0.0.1:8080';
    public int $workers;
    public int $instances = 64;
    public int $queue = 512;
    public int $connections = 4096;
    public float $deadline = 60.0;
    public float $grace = 60.0;
    public float $stall = 5.0;
    public ?string $public = null;
    public ?string $accessLog = null;
    public ?string $status = null;
    public int $socketMode = 0660;

    /** @var list<string> each NAME=VALUE */
    public array $settings = [];

    /** Set in a worker: what APP led to when its release was found. */
    public ?string $workerApp = null;

    /**
     * @param list<string> $arguments
     * @return self|null null when help is asked for
     */
    public static function parse(array $arguments): ?self
    {
        $options = new self();
        $apps = [];
        while (($argument = array_shift($arguments)) !== null) {
            if ($argument === '--help' || $argument === '-h') {
                return null;
            }
            if (!str_starts_with($argument, '-')) {
                $apps[] = $argument;
            } elseif (str_starts_with($argument, '-d') && $argument !== '-d') {
                $options->set('-d', substr($argument, 2));
            } else {
                $parts = explode('=', $argument, 2);
                $options->set($parts[0], $parts[1] ?? array_shift($arguments));
            }
        }
        if (count($apps) !== 1 || $apps[0] === '') {
            throw new InvalidArgumentException("Name one APP.\n\n" . rtrim(self::USAGE));
        }
        $options->app = Paths::absolute($apps[0]);
        // By default old and new workers can have an instance each during a reload.
        $options->workers ??= min(self::cores(), 32, $options->instances);
        if ($options->workers > $options->instances) {
            throw new InvalidArgumentException("$options->workers workers need --instances=$options->workers or more");
        }
        if ($options->stall < 2) {
            throw new InvalidArgumentException('--stall takes 0, or 2 seconds or more: workers report once a second');
        }
        return $options;
    }

    private function set(string $name, ?string $given): void
    {
        $value = static fn (): string => $given ?? throw new InvalidArgumentException("$name needs a value");
        match ($name) {
            '--listen' => $this->listen = $value(),
            '--workers' => $this->workers = self::count($name, $value(), least: 1),
            '--instances' => $this->instances = self::count($name, $value(), least: 1),
            '--queue' => $this->queue = self::count($name, $value(), least: 0),
            '--connections' => $this->connections = self::count($name, $value(), least: 1),
            '--deadline' => $this->deadline = self::seconds($name, $value()) ?: INF,
            '--grace' => $this->grace = self::seconds($name, $value()),
            '--stall' => $this->stall = self::seconds($name, $value()) ?: INF,
            '--public' => $this->public = $value() === '' ? '' : Paths::absolute($value()),
            '--access-log' => $this->accessLog = $value() === '-' ? '-' : Paths::absolute($value()),
            '--status' => $this->status = self::matching('~^/[^?#\s]*$~D', $name, $value(), 'a path, such as /status'),
            '--socket-mode' => $this->socketMode
                = intval(self::matching('/^0?[0-7]{3}$/D', $name, $value(), 'an octal mode, such as 660'), 8),
            '-d' => $this->settings[] = self::matching('/^[\w.]+(=|$)/', $name, $value(), 'NAME=VALUE'),
            '--as-worker-of' => $this->workerApp = $value(),
            default => throw new InvalidArgumentException("Unknown option $name. --help lists them."),
        };
    }

    private static function count(string $name, string $value, int $least): int
    {
        return preg_match('/^\d{1,6}$/D', $value) === 1 && (int) $value >= $least
            ? (int) $value
            : throw new InvalidArgumentException("$name takes a number from $least to 999999, not \"$value\"");
    }

    private static function seconds(string $name, string $value): float
    {
        return (float) self::matching('/^(\d{1,9}|\d{0,9}\.\d+)$/D', $name, $value, 'a number of seconds');
    }

    private static function matching(string $pattern, string $name, string $value, string $expected): string
    {
        return preg_match($pattern, $value) === 1
            ? $value
            : throw new InvalidArgumentException("$name takes $expected, not \"$value\"");
    }

    /** Those that this process may run on, or its container's quota if that is less. */
    private static function cores(): int
    {
        preg_match('/^Cpus_allowed:\s*(\S+)/m', (string) @file_get_contents('/proc/self/status'), $mask);
        $bits = static fn (string $word): int => substr_count(base_convert($word, 16, 2), '1');
        $cores = array_sum(array_map($bits, explode(',', $mask[1] ?? '1')));
        $hasQuota = preg_match('/^(\d+) (\d+)/', (string) @file_get_contents('/sys/fs/cgroup/cpu.max'), $quota) === 1;
        return $hasQuota ? min($cores, (int) ceil((int) $quota[1] / (int) $quota[2])) : $cores;
    }
}
