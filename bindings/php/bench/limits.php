<?php

// Fails if one of the instruction counts that are quick to make has passed its limit, on PHP 8.2.
// Usage: php limits.php PATH/scope.so

declare(strict_types=1);

require __DIR__ . '/measuring.php';

const COUNT = 2000;
// What the extension may add to each: a fixed share of what ext-scope adds.
const OPERATIONS = [
    'call' => 0,
    'foreach' => 24,
    'foreign_step' => 442,
    'fiber' => 127,
    'resume' => 55,
    'foreign_resume' => 448,
    'run' => 747,
    'bound' => 766,
];
// Less what the fibers alone take.
const SWITCHES = ['switch' => 480, 'switch_with_ini' => 800];
const BROWSER_GET = 20_000;
// A write and a read in an instance: how many requests do them, and what may be added.
const BLOCKING_CALLS = ['ready' => [1, 276], 'wait' => [40, 4_000]];

function holds(string $name, float $count, int $limit): bool
{
    $holds = round($count) <= $limit;
    print_row($name, $count, (float) $limit, $holds ? '' : 'TOO MANY');
    return $holds;
}

[$stock, $loaded] = read_arguments($argv ?? [], []);
echo "| Operation | Instructions | Limit | |\n|---|--:|--:|---|\n";
$results = [];
foreach (OPERATIONS as $name => $limit) {
    $workload = [__DIR__ . '/operations-workloads.php', $name];
    $added = instructions([...$loaded, ...$workload], COUNT) - instructions([...$stock, ...$workload], COUNT);
    $results[] = holds($name, $added, $limit);
}
$serving = fn (string $name, int $count): float
    => instructions([...$loaded, __DIR__ . '/serve-workloads.php', $name], $count);
$fibers = $serving('plain_fibers', COUNT);
foreach (SWITCHES as $name => $limit) {
    $results[] = holds($name, $serving($name, COUNT) - $fibers, $limit);
}
$results[] = holds('browser_get', $serving('browser_get', intdiv(COUNT, 10)), BROWSER_GET);
$calling = fn (string $name, int $requests): float
    => instructions([...$loaded, __DIR__ . '/waits-workloads.php', $name, "$requests"], COUNT);
$unguarded = $calling('ready_unguarded', 1);
foreach (BLOCKING_CALLS as $name => [$requests, $limit]) {
    $results[] = holds($name, $calling($name, $requests) - $unguarded, $limit);
}
exit(in_array(false, $results, true) ? 1 : 0);
