<?php

// Sends requests one at a time, and checks each answer. Arguments: the address, the kind of request, and a count.

declare(strict_types=1);

const SMALL = ['Host: 127.0.0.1:8080', 'User-Agent: curl/7.88.1', 'Accept: */*'];
const BROWSER = [
    'Host: www.example.test',
    'Connection: keep-alive',
    'Upgrade-Insecure-Requests: 1',
    'User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0',
    'Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
    'Accept-Encoding: gzip, deflate, br',
    'Accept-Language: en-GB,en;q=0.5',
    'Referer: https://www.example.test/',
    'Sec-Fetch-Dest: document',
    'Sec-Fetch-Mode: navigate',
    'Sec-Fetch-Site: same-origin',
    'Cookie: PHPSESSID=0123456789abcdef0123456789abcdef',
];

[, $address, $kind, $count] = $argv ?? [];
$body = $kind === 'form' ? 'a=1&b=2&c=3&d=4&e=5' : '';
$headers = match ($kind) {
    'browser' => BROWSER,
    'form' => [...SMALL, 'Content-Type: application/x-www-form-urlencoded', 'Content-Length: ' . strlen($body)],
    'connecting' => [...SMALL, 'Connection: close'],
    default => SMALL,
};
$request = implode("\r\n", [($body === '' ? 'GET' : 'POST') . ' /hello?name=Ada HTTP/1.1', ...$headers, '', $body]);

$idle = [];
while (count($idle) < (['among_90' => 90, 'among_900' => 900][$kind] ?? 0)) {
    $idle[] = stream_socket_client($address) ?: exit(1);
}
for ($sent = 0, $socket = null; $sent < (int) $count; $sent++) {
    if ($socket === null || $kind === 'connecting') {
        $socket = stream_socket_client($address) ?: exit(1);
    }
    fwrite($socket, $request);
    if (!str_ends_with((string) fread($socket, 8192), "\r\n\r\nHello, Ada\n")) {
        exit(1);
    }
}
