<?php

// Usage: table.php PATH/scope.so [PHP_BINARY [ROW...]]

declare(strict_types=1);

require __DIR__ . '/../measuring.php';

// Each row: what it measures, and how many to count.
const ROWS = [
    'switch' => ['a switch between the event loop and a request', 1000],
    'request' => ['`serve()` for an empty handler', 200],
    'load' => ["loading a class with a static through the root's autoloader", 10],
    'life' => ['making and closing an instance', 10],
];

// The instances, the classes that have no statics, the statics in use, and those not yet used.
const SIZES = [
    'Usual' => [20, 500, 200, 20],
    'instances' => [200, 500, 200, 20],
    'classes' => [20, 5000, 200, 20],
    'statics' => [20, 500, 2000, 20],
    'unused statics' => [20, 500, 200, 200],
];

[, $php, $rows] = read_arguments($argv ?? [], ['laravel', ...array_keys(ROWS)]);
// callgrind is slow, and a time limit's signal would be counted.
$php = [...$php, '-d', 'max_execution_time=0'];
$workloads = __DIR__ . '/workloads.php';
$fibers = instructions([...$php, $workloads, 'plain_fibers', '0,0,0,0'], 1000);

if (in_array('laravel', $rows, true)) {
    // With php.ini, for the extensions that Laravel needs.
    $command = [...array_diff($php, ['-n']), '-d', 'opcache.enable_cli=1', $workloads, 'laravel', '0,0,0,0'];
    // The first run compiles the views.
    run([...$command, '1']);
    echo "\n| With Laravel booted | Instructions |\n|---|--:|\n";
    print_row(ROWS['switch'][0], instructions($command, 20000) - $fibers);
}

echo "\n| In an instance | ", implode(' | 10 times the ', array_keys(SIZES));
echo " |\n|---|", str_repeat('--:|', count(SIZES)), "\n";
foreach (array_intersect_key(ROWS, array_flip($rows)) as $row => [$title, $count]) {
    $cost = fn (array $sizes): float
        => instructions([...$php, $workloads, $row, implode(',', $sizes)], $count) - ($row === 'switch' ? $fibers : 0);
    print_row($title, ...array_map($cost, array_values(SIZES)));
}
