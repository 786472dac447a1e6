<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * Divides --instances among the workers, draining ones included. Clients keep their connections, so one
 * worker may have most of the load: it gets what the others do not need.
 *
 * @internal
 */
final class InstanceBudget
{
    public function __construct(private readonly int $total)
    {
    }

    /** @param array<int, WorkerProcess> $workers */
    public function divide(array $workers): void
    {
        $free = $this->total - array_sum(array_map(static fn (WorkerProcess $worker) => $worker->claim(), $workers));
        $demands = array_map(static fn (WorkerProcess $worker) => $worker->demand(), $workers);
        $shares = $this->fairShares($demands);
        $unneeded = max(0, $this->total - array_sum($shares));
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

    /**
     * @param array<int, int> $demands
     * @return array<int, int> equal parts of the total, but no more than is asked for and no less than one
     */
    private function fairShares(array $demands): array
    {
        asort($demands);
        [$shares, $left, $takers] = [[], $this->total, count($demands)];
        $level = $this->total;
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
            $shares[$key] = max(1, $level + (int) ($index < $left % $takers));
        }
        return $shares;
    }
}
