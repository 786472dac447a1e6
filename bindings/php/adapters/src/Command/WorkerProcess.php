<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * A worker as the supervisor sees it.
 *
 * @internal
 */
final class WorkerProcess
{
    /** How long a peak of load counts as demand, so that a lull moves no instance to another worker. */
    private const PEAK_NANOSECONDS = 1_000_000_000;

    /** Two of its reports. */
    private const RECENT_SECONDS = 1.0;

    public readonly int $pid;
    public readonly Channel $channel;
    public Phase $phase = Phase::Booting;
    public bool $wasKilled = false;

    /** How many instances it may have, and how many it last said that it may have, and has. */
    private int $size = 1;
    private int $acceptedSize = 1;
    public int $instances = 1;

    public int $connectionsInUse = 0;
    public int $cpuPercent = 0;
    private int $peakRequests = 0;
    private int $peakAt = 0;
    private int $heardAt;

    /** @var resource */
    private $process;

    /** @param resource $socket */
    public function __construct(public readonly Release $release, $socket)
    {
        $descriptors = [['null'], Channel::SOCKET_DESCRIPTOR => $socket, Channel::DESCRIPTOR => ['socket']];
        $this->process = @proc_open($release->command, $descriptors, $pipes)
            ?: throw new \RuntimeException('Cannot start a worker: ' . (error_get_last()['message'] ?? ''));
        $this->pid = proc_get_status($this->process)['pid'];
        $this->channel = new Channel($pipes[Channel::DESCRIPTOR]);
        $this->heardAt = (int) hrtime(true);
    }

    public function readReports(): void
    {
        foreach ($this->channel->receive() as $report) {
            [$this->acceptedSize, $this->instances, $requests, $this->connectionsInUse, $this->cpuPercent]
                = array_map(intval(...), array_slice($report, 1));
            $this->heardAt = (int) hrtime(true);
            $isPeakOver = $this->phase === Phase::Draining || $this->heardAt - $this->peakAt > self::PEAK_NANOSECONDS;
            if ($requests >= $this->peakRequests || $isPeakOver) {
                [$this->peakRequests, $this->peakAt] = [$requests, $this->heardAt];
            }
            $this->release->hasBooted = true;
            if ($this->phase === Phase::Booting) {
                $this->phase = Phase::Ready;
            }
            if ($report[0] === Phase::Draining->value) {
                $this->phase = Phase::Draining;
            }
        }
    }

    public function secondsSilent(): float
    {
        return (hrtime(true) - $this->heardAt) / 1e9;
    }

    public function takesClients(): bool
    {
        return $this->phase === Phase::Serving && $this->size > 0 && $this->secondsSilent() < self::RECENT_SECONDS;
    }

    /** @return string|null how it ended, once it has */
    public function ending(): ?string
    {
        $status = proc_get_status($this->process);
        return match (true) {
            $status['running'] => null,
            $status['signaled'] => "was ended by signal $status[termsig]",
            default => "exited with status $status[exitcode]",
        };
    }

    public function serve(): void
    {
        $this->phase = Phase::Serving;
        $this->channel->send(Channel::SERVE);
    }

    /** Not by a signal, which would cut short a call that a request blocks in. */
    public function drain(): void
    {
        if ($this->phase === Phase::Booting) {
            proc_terminate($this->process);
        }
        $this->phase = Phase::Draining;
        $this->channel->send(Channel::DRAIN);
    }

    public function kill(): void
    {
        $this->wasKilled = true;
        proc_terminate($this->process, SIGKILL);
    }

    /** The most instances that it can have until it reports again. */
    public function claim(): int
    {
        return max($this->size, $this->acceptedSize, $this->instances);
    }

    public function demand(): int
    {
        return max($this->phase === Phase::Draining ? 0 : 1, $this->peakRequests);
    }

    public function hasRequests(): bool
    {
        return $this->peakRequests > 0;
    }

    /** One change at a time, so that a report which was already on its way cannot pass for the answer. */
    public function resize(int $size): void
    {
        if ($size !== $this->size && $this->acceptedSize === $this->size) {
            $this->size = $size;
            $this->channel->send(Channel::RESIZE, $size);
        }
    }
}
