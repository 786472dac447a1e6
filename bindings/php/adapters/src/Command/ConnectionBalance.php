<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * Evens out the connections that clients keep. Whichever worker is awake accepts most of a burst, and would
 * have that load for as long as the connections last.
 *
 * @internal
 */
final class ConnectionBalance
{
    /** Until the clients have moved, and every worker has reported that. */
    private const SETTLING_NANOSECONDS = 1_500_000_000;
    private const TOLERANCE = 0.05;

    /** Below this, a worker's requests seldom wait for each other, and nothing is gained. */
    private const BUSY_CPU_PERCENT = 25;

    private int $settledAt = 0;

    /** @param array<int, WorkerProcess> $workers */
    public function even(array $workers): void
    {
        $takers = array_filter($workers, static fn (WorkerProcess $worker): bool => $worker->takesClients());
        if ($takers === [] || hrtime(true) < $this->settledAt) {
            return;
        }
        $share = (int) ceil(array_sum(array_column($takers, 'connectionsInUse')) / count($takers));
        foreach ($takers as $worker) {
            $surplus = $worker->connectionsInUse - $share;
            if ($surplus > self::TOLERANCE * $share && $worker->cpuPercent >= self::BUSY_CPU_PERCENT) {
                $worker->channel->send(Channel::SHED, $surplus);
                $this->settledAt = (int) hrtime(true) + self::SETTLING_NANOSECONDS;
            }
        }
    }
}
