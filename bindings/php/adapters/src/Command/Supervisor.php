<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * Keeps the wanted number of workers serving, and swaps them for new ones at a reload. It runs no application code.
 *
 * @internal
 */
final class Supervisor
{
    private const BOOT_SECONDS = 120;

    /** What a worker needs past its own limits, to cancel requests and close instances. */
    private const MARGIN_SECONDS = 10;

    private const LONGEST_PAUSE_SECONDS = 8.0;

    /** @var array<int, WorkerProcess> oldest first */
    private array $workers = [];

    /** The release that serves, and one that takes over when all of its workers have booted. */
    private ?Release $current = null;
    private ?Release $next = null;

    private bool $mustReload = true;
    private bool $mustStop = false;
    private ?float $stoppingSince = null;
    private bool $isListening = true;

    /** After a successor has failed to boot, the next attempt waits. */
    private float $pauseSeconds = 0.0;
    private float $pausedUntil = 0.0;

    /** How many workers could not start in this turn, for want of room for their first instance. */
    private int $postponed = 0;

    private readonly InstanceBudget $budget;
    private readonly ConnectionBalance $balance;

    public function __construct(
        private readonly Options $options,
        private readonly Launcher $launcher,
        private readonly SharedSocket $socket,
    ) {
        $this->budget = new InstanceBudget($options->instances, $options->stall);
        $this->balance = new ConnectionBalance();
    }

    /** @return int the exit status */
    public function run(): int
    {
        pcntl_signal(SIGHUP, fn () => $this->mustReload = true);
        pcntl_signal(SIGCHLD, static fn () => null);
        foreach ([SIGTERM, SIGINT, SIGQUIT] as $signal) {
            pcntl_signal($signal, fn () => $this->mustStop = true);
        }
        do {
            pcntl_signal_dispatch();
            foreach ($this->workers as $key => $worker) {
                $this->watch($key, $worker);
            }
            $this->postponed = 0;
            $this->mustStop || !$this->hasRelease() ? $this->stop() : $this->keepServing();
            $this->budget->divide($this->workers, $this->postponed);
            $this->balance->even($this->workers);
            $this->waitForNews();
        } while ($this->isListening || $this->workers !== []);
        return $this->mustStop ? 0 : 1;
    }

    private static function now(): float
    {
        return hrtime(true) / 1e9;
    }

    private function hasRelease(): bool
    {
        return $this->current !== null || $this->next !== null || ($this->mustReload && $this->isListening);
    }

    private function waitForNews(): void
    {
        $open = array_filter(array_column($this->workers, 'channel'), static fn (Channel $channel) => $channel->isOpen);
        [$streams, $none] = [array_column($open, 'stream'), null];
        $streams === [] ? usleep(10_000) : @stream_select($streams, $none, $none, 0, 100_000);
    }

    private function watch(int $key, WorkerProcess $worker): void
    {
        $ending = $worker->ending();
        $worker->readReports();
        if ($ending !== null) {
            unset($this->workers[$key]);
            $this->noteEnding($worker, $ending);
        } elseif (!$worker->wasKilled && $this->isPastHope($worker)) {
            Log::write(sprintf('Worker %d is killed, after %d s of silence', $worker->pid, $worker->secondsSilent()));
            $worker->kill();
        } elseif ($worker->phase === Phase::Serving && $worker->secondsSilent() > $this->options->stall) {
            Log::write("Worker $worker->pid has not answered for {$this->options->stall} s, and is replaced");
            $worker->drain();
        }
    }

    private function isPastHope(WorkerProcess $worker): bool
    {
        $patience = is_finite($this->options->deadline) ? $this->options->deadline : $this->options->grace;
        $patience = max($patience, $this->options->stall) + self::MARGIN_SECONDS;
        $limit = $worker->phase === Phase::Booting ? self::BOOT_SECONDS : $patience;
        return $worker->secondsSilent() > $limit
            || self::now() - ($this->stoppingSince ?? INF) > $this->options->grace + self::MARGIN_SECONDS;
    }

    private function noteEnding(WorkerProcess $worker, string $ending): void
    {
        if ($worker->phase === Phase::Draining || $this->mustStop) {
            return;
        }
        if ($worker->phase === Phase::Serving) {
            Log::write("Worker $worker->pid $ending, and is replaced");
        } elseif ($worker->release === $this->next) {
            $this->abandonNext("its worker $ending");
        } else {
            $this->pause("A new worker $ending before it was ready");
        }
    }

    private function keepServing(): void
    {
        if ($this->next !== null && count($this->workersOf($this->next, Phase::Ready)) === $this->options->workers) {
            Log::write($this->current === null ? "Listening on {$this->socket->url}" : "Reloaded {$this->next->app}");
            [$this->current, $this->next] = [$this->next, null];
        }
        try {
            if ($this->mustReload) {
                [$this->mustReload, $this->next] = [false, null];
                $this->next = $this->launcher->findRelease();
            }
            $this->next === null || $this->fill($this->next);
        } catch (\RuntimeException $error) {
            $this->abandonNext($error->getMessage());
        }
        foreach ($this->workers as $worker) {
            if ($worker->release === $this->current && $worker->phase === Phase::Ready) {
                $worker->serve();
                $this->pauseSeconds = 0.0;
            } elseif (!in_array($worker->release, [$this->current, $this->next], true)) {
                $worker->phase === Phase::Draining || $worker->drain();
            }
        }
        try {
            $this->current === null || self::now() < $this->pausedUntil || $this->fill($this->current);
        } catch (\RuntimeException $error) {
            $this->pause($error->getMessage());
        }
    }

    /** Starts the workers that a release lacks. */
    private function fill(Release $release): void
    {
        $living = count($this->workersOf($release, Phase::Booting, Phase::Ready, Phase::Serving));
        for ($wanted = $release->hasBooted ? $this->options->workers : 1; $living < $wanted; $living++) {
            $this->budget->hasRoomForWorker($this->workers)
                ? $this->workers[] = new WorkerProcess($release, $this->socket->stream)
                : $this->postponed++;
        }
    }

    /** @return array<WorkerProcess> */
    private function workersOf(Release $release, Phase ...$phases): array
    {
        $matches = static fn (WorkerProcess $worker): bool
            => $worker->release === $release && in_array($worker->phase, $phases, true);
        return array_filter($this->workers, $matches);
    }

    private function abandonNext(string $reason): void
    {
        $this->next = null;
        Log::write($this->current === null
            ? "The server cannot start: $reason"
            : "The reload failed, and the old workers stay: $reason");
    }

    private function pause(string $reason): void
    {
        $this->pauseSeconds = min(self::LONGEST_PAUSE_SECONDS, 2 * $this->pauseSeconds ?: 0.5);
        $this->pausedUntil = self::now() + $this->pauseSeconds;
        Log::write("$reason; the next attempt is in $this->pauseSeconds s");
        clearstatcache(true);
        // A deployment may have deleted the release.
        $this->mustReload = $this->mustReload || ($this->next === null && !file_exists($this->current->app ?? ''));
    }

    private function stop(): void
    {
        $this->stoppingSince ??= self::now();
        // Those that have connected already get a second in which to be accepted.
        $owesClients = $this->current !== null && self::now() - $this->stoppingSince < 1;
        if ($this->isListening && !($owesClients && $this->socket->hasWaitingClient())) {
            $this->isListening = false;
            foreach ($this->workers as $worker) {
                $worker->drain();
            }
            $this->socket->stopListening();
        }
    }
}
