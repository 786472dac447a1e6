<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

use Scope\Adapters\Http\Clock;

/** @internal */
final class CpuMeter
{
    private float $readAt = 0.0;
    private float $used = 0.0;

    /** The share of the time since the last call in which this process computed. */
    public function percent(): int
    {
        /** @var array<string, int> $usage */
        $usage = getrusage();
        $used = $usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']
            + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e6;
        $now = Clock::now();
        $share = ($used - $this->used) / ($now - $this->readAt);
        [$this->readAt, $this->used] = [$now, $used];
        return (int) (100 * $share);
    }
}
