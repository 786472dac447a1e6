<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * Divides --instances among the workers, booting and draining ones included. Clients keep their connections,
 * so one worker may have most of the load: it gets what the others do not need.
 *
 * @internal
 */
final class InstanceBudget
{
    public function __construct(private readonly int $total, private readonly float $stallSeconds)
    {
    }

    /**
     * Whether a new worker may boot its first instance. Workers that stand still cannot give any back, so if
     * there are no others, the site gets one more rather than none.
     *
     * @param array<int, WorkerProcess> $workers
     */
    public function hasRoomForWorker(array $workers): bool
    {
        $turning = array_filter($workers, fn (WorkerProcess $worker): bool => !$this->standsStill($worker));
        return $this->free($workers) >= ($turning === [] ? 0 : 1);
    }

    /**
     * @param array<int, WorkerProcess> $workers oldest first
     * @param int $postponed how many workers wait for room to boot in
     */
    public function divide(array $workers, int $postponed): void
    {
        $demands = array_map(static fn (WorkerProcess $worker) => $worker->demand(), $workers);
        $shares = count(array_filter($demands)) + $postponed > $this->total
            ? $this->singleShares($workers, $postponed)
            : self::fairShares($demands, $this->total - $postponed);
        $unneeded = max(0, $this->total - $postponed - array_sum($shares));
        $free = $this->free($workers);
        foreach ($workers as $key => $worker) {
            // Idle instances stay where they are, as far as nobody needs their room.
            $kept = $worker->phase === Phase::Draining ? 0 : min($unneeded, max(0, $worker->instances - $shares[$key]));
            $unneeded -= $kept;
            // An instance goes to one worker only after another has closed it.
            $claim = $worker->claim();
            $worker->resize(min($shares[$key] + $kept, $claim + max(0, $free)));
            $free -= $worker->claim() - $claim;
        }
    }

    private function standsStill(WorkerProcess $worker): bool
    {
        return $worker->phase !== Phase::Booting && $worker->secondsSilent() > $this->stallSeconds;
    }

    /** @param array<int, WorkerProcess> $workers */
    private function free(array $workers): int
    {
        return $this->total - array_sum(array_map(static fn (WorkerProcess $worker) => $worker->claim(), $workers));
    }

    /**
     * There is not one for each. Workers then boot one after another, and those with requests come before the rest.
     *
     * @param array<int, WorkerProcess> $workers
     * @return array<int, int>
     */
    private function singleShares(array $workers, int $postponed): array
    {
        $ranks = array_map(fn (WorkerProcess $worker): int => match (true) {
            $worker->phase === Phase::Booting => 0,
            $this->standsStill($worker), $worker->demand() === 0 => 4,
            $worker->hasRequests() => 1,
            $worker->phase === Phase::Serving => 2,
            default => 3,
        }, $workers);
        asort($ranks);
        $left = $this->total - (int) ($postponed > 0 && !in_array(0, $ranks, true));
        $shares = [];
        foreach ($ranks as $key => $rank) {
            $shares[$key] = (int) ($left-- > 0 || $rank === 0);
        }
        return $shares;
    }

    /**
     * @param array<int, int> $demands
     * @return array<int, int> equal parts of the total, but no more than is asked for
     */
    private static function fairShares(array $demands, int $total): array
    {
        asort($demands);
        [$shares, $left, $takers] = [[], $total, count($demands)];
        $level = $total;
        foreach ($demands as $key => $demand) {
            $level = intdiv($left, $takers);
            if ($demand > $level) {
                break;
            }
            [$shares[$key], $left, $takers] = [$demand, $left - $demand, $takers - 1];
        }
        // The remainder goes by age and not by demand, or an instance would move to and fro under a steady load.
        $rest = array_keys(array_diff_key($demands, $shares));
        sort($rest);
        foreach ($rest as $index => $key) {
            $shares[$key] = $level + (int) ($index < $left % $takers);
        }
        return $shares;
    }
}
