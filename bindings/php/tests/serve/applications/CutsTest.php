<?php

namespace Scope\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;

/**
 * Cuts real requests at seeded random points, in each way that a request can be stopped.
 * CUTS is the number for each framework, and CUTS_SEED the first seed. CUTS_PHP is the command of another PHP, with
 * its options, for which SCOPE_SO was built. CUTS_REPORT names a file that gets a line for each cut.
 */
final class CutsTest extends TestCase
{
    #[TestWith(['laravel'])]
    #[TestWith(['symfony'])]
    public function testACutRequestLeavesItsNeighbourAlone(string $app): void
    {
        $services = new FrameworkSite();
        $count = (int) (getenv('CUTS') ?: 70);
        $log = "{$services->site->data}/errors.log";
        $worker = new Process([
            ...explode(' ', getenv('CUTS_PHP') ?: PHP_BINARY),
            '-dextension=' . Site::extension(), '-dextension=' . dirname(Site::extension()) . '/tests/cutter.so',
            '-dopcache.enable_cli=1', '-dapc.enable_cli=1',
            '-dmemory_limit=256M', '-ddisplay_errors=0', "-derror_log=$log",
            __DIR__ . '/cuts/worker.php', realpath(FrameworkSite::APPS . "/$app"), getenv('CUTS_SEED') ?: '1', $count,
        ], getenv('CUTS_REPORT') ? getenv('CUTS_REPORT') . ".$app" : "$log.out", $services->environment);

        $this->assertSame(0, $worker->wait(300 + 10 * $count), $worker->output() . @file_get_contents($log));
        $verdicts = preg_grep('/^seed \d+, /', explode("\n", $worker->output()));
        $this->assertCount($count, $verdicts);
        // A point near the end may never come, as the number of calls varies a little.
        $this->assertSame([], preg_grep('/: (ok|missed)$/', $verdicts, PREG_GREP_INVERT));
        $this->assertGreaterThan(0.8 * $count, count(preg_grep('/: ok$/', $verdicts)));
    }
}
