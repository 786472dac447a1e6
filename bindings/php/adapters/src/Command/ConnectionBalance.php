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
    /** Workers report at different moments, so a load that has just begun, or moved, looks uneven for a while. */
    private const SETTLING_NANOSECONDS = 1_500_000_000;
    private const TOLERANCE = 0.05;

    /** Below this, a worker's requests seldom wait for each other, and nothing is gained. */
    private const BUSY_CPU_PERCENT = 25;

    private ?int $unevenSince = null;

    /** @param array<int, WorkerProcess> $workers */
    public function even(array $workers): void
    {
        $surpluses = self::surpluses(array_filter($workers, static fn (WorkerProcess $one) => $one->takesClients()));
        $now = (int) hrtime(true);
        $this->unevenSince = $surpluses === [] ? null : $this->unevenSince ?? $now;
        if ($now - ($this->unevenSince ?? $now) > self::SETTLING_NANOSECONDS) {
            $this->unevenSince = null;
            foreach ($surpluses as $key => $surplus) {
                $workers[$key]->channel->send(Channel::SHED, $surplus);
            }
        }
    }

    /**
     * @param array<int, WorkerProcess> $workers
     * @return array<int, int> how many connections too many each has, if it is busy and has any
     */
    private static function surpluses(array $workers): array
    {
        $share = (int) ceil(array_sum(array_column($workers, 'connectionsInUse')) / max(1, count($workers)));
        $surpluses = [];
        foreach ($workers as $key => $worker) {
            $surplus = $worker->connectionsInUse - $share;
            if ($surplus > self::TOLERANCE * $share && $worker->cpuPercent >= self::BUSY_CPU_PERCENT) {
                $surpluses[$key] = $surplus;
            }
        }
        return $surpluses;
    }
}
