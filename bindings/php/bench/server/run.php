<?php

declare(strict_types=1);

use Scope\Bench\Chart;
use Scope\Bench\Deployment;
use Scope\Bench\Instructions;
use Scope\Bench\Project;
use Scope\Bench\Workload;
use Scope\Tests\Support\FrameworkSite;

require __DIR__ . '/vendor/autoload.php';

const ROUNDS = 5;
const ROUND_SECONDS = 5.0;

// With no wait, a few php-fpm workers are cheaper than many.
const FEW_CLIENTS = 8;
const MANY_CLIENTS = 200;
const LOADS = ['no wait' => [FEW_CLIENTS, 0.0], 'two 50 ms waits' => [MANY_CLIENTS, 0.05]];

$words = array_slice($argv, 1);
$charts = array_filter($words, static fn (string $word): bool => str_ends_with($word, '.svg'));
$names = array_column(Project::cases(), 'value');
if (array_diff($words, $charts, $names, ['load', 'instructions']) !== []) {
    fwrite(STDERR, 'Usage: run SCOPE_SO [' . implode('|', $names) . "]... [load|instructions] [CHART.svg]\n");
    exit(2);
}
$projects = array_map(Project::from(...), array_intersect($names, $words) ?: $names);
$parts = array_intersect(['load', 'instructions'], $words) ?: ['load', 'instructions'];

$services = new FrameworkSite();

/** @return array{Workload, Workload} scope-server's and php-fpm's */
$measure = static function (Project $project, int $clients, float $wait) use ($services): array {
    $ours = new Workload(Deployment::scope($project, $services, $clients), $services, $clients, $wait);
    $theirs = new Workload(Deployment::fpm($project, $services, $clients), $services, $clients, $wait);
    $seconds = (float) getenv('BENCH_SECONDS') ?: ROUND_SECONDS;
    // In turns, so that both meet the same disturbances.
    for ($round = 0; $round < ROUNDS; $round++) {
        $ours->measureRound($seconds);
        $theirs->measureRound($seconds);
    }
    return [$ours, $theirs];
};

$speeds = $sizes = $latencies = $shares = $counts = [];
foreach (in_array('load', $parts, true) ? $projects : [] as $project) {
    $bytes = [];
    foreach (LOADS as $load => [$clients, $wait]) {
        $label = "{$project->label()}, $load";
        fwrite(STDERR, "Measuring: $label\n");
        [$ours, $theirs] = $measure($project, $clients, $wait);
        $speeds[$label] = [$ours->requestsPerCpuSecond(), $theirs->requestsPerCpuSecond()];
        $latencies[$label] = [1000 * $ours->latency(0.99), 1000 * $theirs->latency(0.99)];
        $shares[$label] = $ours->collectorShare();
        $bytes[] = [$ours->bytesInFlight(), $theirs->bytesInFlight()];
        unset($ours, $theirs);
    }
    $kibibytes = static fn (int $side): float => ($bytes[1][$side] - $bytes[0][$side]) / 1024
        / (MANY_CLIENTS - FEW_CLIENTS);
    $sizes[$project->label()] = [$kibibytes(0), $kibibytes(1)];
}
foreach (in_array('instructions', $parts, true) ? $projects : [] as $project) {
    fwrite(STDERR, "Counting instructions: {$project->label()}\n");
    $instructions = new Instructions($project, $services);
    $limit = $instructions->inBareLoop();
    $counts[$project->label()] = [$instructions->underServer(), $limit];
}

/** @param array<string, array{float, float}> $rows */
function print_table(string $title, string $other, array $rows): void
{
    echo $rows === [] ? '' : "\n| $title | `scope-server` | $other | Ratio |\n|---|--:|--:|--:|\n";
    foreach ($rows as $label => [$ours, $theirs]) {
        printf("| %s | %s | %s | %.2f |\n", $label, number_format($ours), number_format($theirs), $ours / $theirs);
    }
}

$panels = ['Requests per CPU-second' => $speeds, 'KiB for each request in flight' => $sizes];
foreach ($panels + ['99th percentile of latency, in ms' => $latencies] as $title => $rows) {
    print_table($title, 'php-fpm and nginx', $rows);
}
print_table('Instructions for a request', 'A bare loop', $counts);
echo $shares === [] ? '' : "\n| The collector's share of the CPU | `scope-server` |\n|---|--:|\n";
foreach ($shares as $label => $share) {
    printf("| %s | %.1f%% |\n", $label, 100 * $share);
}
foreach ($charts as $path) {
    file_put_contents($path, Chart::svg($panels));
}
