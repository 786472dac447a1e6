<?php

// The server's CPU time for bodies of three sizes, as Markdown. Usage: bodies.php PATH/scope.so [PHP_BINARY [ROW...]]

declare(strict_types=1);

require __DIR__ . '/../measuring.php';

const ROWS = [
    'raw' => 'a request body, read from `php://input`',
    'chunked' => 'the same, sent in chunks',
    'form' => 'a form with one long field',
    'upload' => 'an uploaded file',
    'string' => 'a response, printed at once',
    'lines' => 'a response, printed in lines of 100 bytes',
    'static' => 'a static file',
];
const SIZES = [100_000, 1_000_000, 10_000_000];
const BYTES_IN_ALL = 100_000_000;

function cpu_microseconds(int $pid): float
{
    return (int) file_get_contents("/proc/$pid/schedstat") / 1000;
}

/** @return array<int, mixed> */
function curl_options(string $row, string $body): array
{
    $headers = ['Expect:', ...match ($row) {
        'raw' => ['Content-Type: text/plain'],
        'chunked' => ['Content-Type: text/plain', 'Transfer-Encoding: chunked'],
        default => [],
    }];
    return [CURLOPT_HTTPHEADER => $headers, CURLOPT_PROXY => '', CURLOPT_RETURNTRANSFER => true] + match ($row) {
        'raw', 'chunked' => [CURLOPT_POSTFIELDS => $body],
        'form' => [CURLOPT_POSTFIELDS => "text=$body"],
        'upload' => [CURLOPT_POSTFIELDS => ['file' => new CURLStringFile($body, 'file')]],
        default => [],
    };
}

[, $php, $rows] = read_arguments($argv ?? [], array_keys(ROWS));
mkdir($folder = sys_get_temp_dir() . '/scope-bodies-' . bin2hex(random_bytes(6)));
$settings = ['-dopcache.enable_cli=1', '-dzend.assertions=-1', '-dpost_max_size=16M', '-dupload_max_filesize=16M'];
$command = [...array_diff($php, ['-n']), ...$settings, __DIR__ . '/bodies-server.php', $folder];
$server = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes) ?: exit(2);
$url = str_replace('tcp:', 'http:', trim((string) fgets($pipes[1])));
$pid = proc_get_status($server)['pid'];

echo "\n| Microseconds of the server's CPU for | 100 kB | 1 MB | 10 MB |\n|---|--:|--:|--:|\n";
foreach ($rows as $row) {
    $costs = [];
    foreach (SIZES as $size) {
        file_put_contents("$folder/static", $body = str_repeat('x', $size));
        $client = curl_init("$url/$row?size=$size") ?: exit(2);
        curl_setopt_array($client, curl_options($row, $body));
        $before = cpu_microseconds($pid);
        for ($sent = 0; $sent < BYTES_IN_ALL / $size; $sent++) {
            in_array(curl_exec($client), ["$size", $body], true) || throw new RuntimeException("A wrong answer: $row");
        }
        $costs[] = (cpu_microseconds($pid) - $before) / $sent;
    }
    print_row(ROWS[$row], ...$costs);
}
unlink("$folder/static");
rmdir($folder);
