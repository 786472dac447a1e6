<?php

declare(strict_types=1);

require __DIR__ . '/../measuring.php';

const ROWS = [
    'small' => 'a small GET: three headers, a query and a line of output',
    'browser' => "a browser's GET: twelve headers, with a query and a cookie",
    'form' => 'the small request, posting a form of 5 fields',
    'equipped' => 'the small GET in an instance, with static files, an access log and 30 environment variables',
    'among_90' => 'the small GET, while 90 other clients are connected and idle',
    'among_900' => 'the same, with 900',
    'connecting' => 'the small GET, on a new connection each time',
];

[, $php, $rows] = read_arguments($argv ?? [], array_keys(ROWS));
// Without -n, PHP loads opcache and posix as it does for a real server.
$php = [...array_diff($php, ['-n']), '-dopcache.enable_cli=1', '-dopcache.file_update_protection=0'];
$php = [...$php, '-dzend.assertions=-1', __DIR__ . '/server.php'];

echo "\n| Instructions for a request | ReactPHP's loop | Revolt's loop |\n|---|--:|--:|\n";
foreach ($rows as $row) {
    print_row(ROWS[$row], instructions([...$php, 'react', $row], 300), instructions([...$php, 'revolt', $row], 300));
}
