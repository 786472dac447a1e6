<?php

// Fails if one of the instruction counts that are quick to make has passed its limit, on PHP 8.2.
// Usage: php limits.php PATH/scope.so

declare(strict_types=1);

require __DIR__ . '/measuring.php';

const COUNT = 2000;
// What the extension may add to each: a fixed share of what ext-scope adds.
const OPERATIONS = ['call' => 0, 'foreach' => 24, 'resume' => 55, 'foreign_resume' => 448, 'run' => 747, 'bound' => 766];
const REQUEST_SWITCH = 480;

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
$serving = fn (string $name): float => instructions([...$loaded, __DIR__ . '/serve-workloads.php', $name], COUNT);
$results[] = holds('request switch', $serving('switch') - $serving('plain_fibers'), REQUEST_SWITCH);
exit(in_array(false, $results, true) ? 1 : 0);
