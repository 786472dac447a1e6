<?php

// Runs a workloads file, whose arguments are a workload's name and a count, and which prints one number.

declare(strict_types=1);

/**
 * @param list<string> $command
 * @return array{string, string} its output and its errors
 */
function run(array $command): array
{
    $process = proc_open($command, [1 => ['pipe', 'w'], 2 => ['pipe', 'w']], $pipes);
    $streams = [(string) stream_get_contents($pipes[1]), (string) stream_get_contents($pipes[2])];
    if ($process === false || proc_close($process) !== 0 || !is_numeric($streams[0])) {
        fwrite(STDERR, implode(' ', $command) . " failed:\n" . implode($streams));
        exit(2);
    }
    return $streams;
}

/**
 * For one operation: the difference between two counts cancels start-up and set-up.
 *
 * @param list<string> $command all but the count
 */
function instructions(array $command, int $count): float
{
    $total = function (int $count) use ($command): int {
        [, $log] = run(['valgrind', '--tool=callgrind', '--callgrind-out-file=/dev/null', ...$command, "$count"]);
        return (int) explode('Collected : ', $log)[1];
    };
    return ($total(2 * $count) - $total($count)) / $count;
}

/**
 * For one operation, in the fastest of five runs.
 *
 * @param list<string> $command all but the count
 */
function nanoseconds(array $command, int $count): float
{
    return min(array_map(fn (): float => (float) run([...$command, "$count"])[0], range(1, 5))) / $count;
}

/**
 * Reads PATH/scope.so [PHP_BINARY [ROW...]].
 *
 * @param list<string> $arguments
 * @param list<string> $rows
 * @return array{list<string>, list<string>, list<string>} PHP without the extension, with it, and the rows
 */
function read_arguments(array $arguments, array $rows): array
{
    $extension = realpath($arguments[1] ?? '-');
    $chosen = array_slice($arguments, 3) ?: $rows;
    if ($extension === false || array_diff($chosen, $rows)) {
        fwrite(STDERR, "Usage: $arguments[0] PATH/scope.so [PHP_BINARY [" . implode('|', $rows) . "]...]\n");
        exit(2);
    }
    $php = [$arguments[2] ?? PHP_BINARY, '-n', '-d', 'memory_limit=-1'];
    return [$php, [...$php, '-d', "extension=$extension"], $chosen];
}

function print_row(string|float ...$cells): void
{
    $texts = array_map(fn (string|float $cell): string => is_float($cell) ? number_format($cell) : $cell, $cells);
    echo '| ', implode(' | ', $texts), " |\n";
}
