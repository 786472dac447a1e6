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
        foreach ($this->fairShares($demands) as $key => $share) {
            // An instance goes to one worker only after another has closed it.
            $claim = $workers[$key]->claim();
            $workers[$key]->resize(min($share, $claim + max(0, $free)));
            $free -= $workers[$key]->claim() - $claim;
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
