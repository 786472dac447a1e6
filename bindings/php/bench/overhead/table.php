<?php

declare(strict_types=1);

use Scope\Bench\Workload;

require __DIR__ . '/Callgrind.php';
require __DIR__ . '/Workload.php';

[$extension, $filter] = [$argv[1], $argv[2] ?? ''];

// An extension with no file is built into this PHP.
$hasFile = static fn (string $name): bool => is_file(PHP_EXTENSION_DIR . "/$name.so");
$others = array_map(
    static fn (string $name) => "-dextension=$name",
    array_values(array_filter(['ctype', 'intl', 'mbstring', 'pdo', 'pdo_sqlite'], $hasFile)),
);
$opcache = [
    ...$hasFile('opcache') ? ['-dzend_extension=opcache'] : [],
    '-dopcache.enable_cli=1',
    '-dopcache.file_update_protection=0',
    '-dopcache.validate_timestamps=0',
];
$modes = [
    'no opcache' => ['-dopcache.enable=0'],
    'opcache' => [...$opcache, '-dopcache.jit=disable'],
    'JIT' => [...$opcache, '-dopcache.jit=tracing', '-dopcache.jit_buffer_size=64M'],
];

$script = static fn (string $name): array => [...$others, __DIR__ . "/workloads/$name.php", '{units}'];
$requests = [...$others, '-T', '{units}', __DIR__ . '/workloads/symfony.php'];
$workloads = [
    'Twig, a page' => new Workload($script('twig'), target: 1, baseline: 1, units: 300),
    'Symfony, a request' => new Workload($requests, target: 1, baseline: 2, units: 500, isCgi: true),
    'Amp 2, a call over a socket' => new Workload($script('amp2-calls'), target: 1, baseline: 20, units: 10_000),
    'Amp 2, an empty coroutine' => new Workload($script('amp2-empty'), target: 1, baseline: 1, units: 20_000),
    'Compiling a code base' => new Workload($script('compile'), target: 2, baseline: 0),
    'Start-up, five extensions' => new Workload([...$others, '-r', 'echo "done";'], target: 1),
    'Start-up, no other extension' => new Workload(['-r', 'echo "done";'], target: 1),
];
$chosen = array_filter($workloads, static fn (string $name) => stripos($name, $filter) !== false, ARRAY_FILTER_USE_KEY);
if ($chosen === []) {
    fwrite(STDERR, "No workload's name holds \"$filter\":\n" . implode("\n", array_keys($workloads)) . "\n");
    exit(2);
}

$missed = false;
echo "| Workload | Mode | Stock PHP | Added | Share | Target |\n|---|---|--:|--:|--:|---|\n";
foreach ($chosen as $name => $workload) {
    foreach ($workload->isCgi ? array_slice($modes, 1) : $modes as $mode => $settings) {
        putenv("EXPECTED_MODE=$mode");
        [$stock, $loaded] = $workload->measure($settings, $extension);
        $share = 100 * ($loaded - $stock) / $stock;
        $misses = $share >= $workload->target;
        $missed = $missed || $misses;
        printf(
            "| %s | %s | %s | %s | %.2f%% | %s |\n",
            $name,
            $mode,
            number_format($stock),
            number_format($loaded - $stock),
            $share,
            "$workload->target%" . ($misses ? ', missed' : ''),
        );
    }
}
exit((int) $missed);
