<?php

declare(strict_types=1);

use Scope\Bench\Chart;
use Scope\Bench\Deployment;
use Scope\Bench\Workload;

require __DIR__ . '/vendor/autoload.php';

// By milliseconds of waiting. With none, a few php-fpm workers are cheaper than many.
$clientsByWait = [0 => 8, 50 => 100];
[$requests, $rounds] = [4000, 5];
[$fewWaiting, $manyWaiting] = [10, 210];

$deployments = [Deployment::scope(...), Deployment::fpm(...)];
$speeds = $sizes = [];
foreach (array_keys(Workload::PAGES) as $app) {
    foreach ($clientsByWait as $wait => $clients) {
        $workloads = array_map(static fn ($deploy) => new Workload($deploy($clients), $app, $clients), $deployments);
        // In turns, so that both meet the same disturbances.
        $samples = [];
        for ($round = 0; $round < $rounds; $round++) {
            $samples[] = array_map(static fn ($load) => $load->requestsPerCpuSecond($requests, $wait), $workloads);
        }
        unset($workloads);
        $median = static function (int $side) use ($samples): float {
            $values = array_column($samples, $side);
            sort($values);
            return $values[intdiv(count($values), 2)];
        };
        $speeds[$wait === 0 ? "$app, no wait" : "$app, $wait ms wait"] = [$median(0), $median(1)];
    }
    $sizes[$app] = array_map(static function (Closure $deploy) use ($app, $fewWaiting, $manyWaiting): float {
        $bytes = static fn (int $clients) => (new Workload($deploy($clients), $app, $clients))->bytesWhileWaiting();
        return ($bytes($manyWaiting) - $bytes($fewWaiting)) / ($manyWaiting - $fewWaiting) / 1024;
    }, $deployments);
}

$panels = ['Requests per CPU-second' => $speeds, 'KiB per waiting request' => $sizes];
foreach ($panels as $title => $rows) {
    echo "| $title | `Scope\\serve()` | php-fpm and nginx | Ratio |\n|---|--:|--:|--:|\n";
    foreach ($rows as $label => [$ours, $theirs]) {
        printf("| %s | %s | %s | %.3g |\n", $label, number_format($ours), number_format($theirs), $ours / $theirs);
    }
    echo "\n";
}
if (isset($argv[1])) {
    file_put_contents($argv[1], Chart::svg($panels));
}
