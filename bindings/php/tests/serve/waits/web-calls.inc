<?php

$show = require __DIR__ . '/show.inc';
['tcp' => $tcp, 'tls' => $tls] = json_decode(file_get_contents(getenv('ADDRESS') . '/ports'), true);
$trusting = ['ssl' => ['cafile' => getenv('ADDRESS') . '/certificate']];
$show(fn () => file_get_contents("http://localhost:$tcp/a"));
$show(fn () => file_get_contents("http://127.0.0.1:$tcp/missing"));
$show(fn () => md5(file_get_contents("https://localhost:$tls/large/abc", context: stream_context_create($trusting))));
$show(fn () => file_get_contents("https://localhost:$tls/untrusted"));
$show(fn () => file_get_contents("http://127.0.0.1:$tcp/never/", context: stream_context_create(['http' => ['timeout' => 0.02]])));
$show(fn () => get_headers("http://127.0.0.1:$tcp/b"));
foreach (["tcp://localhost:$tcp", "tls://localhost:$tls"] as $address) {
    $stream = stream_socket_client($address, context: stream_context_create($trusting));
    stream_set_timeout($stream, 0, 20000);
    $show(fn () => [fwrite($stream, "GET /never/ HTTP/1.1\r\n\r\n"), fgets($stream), stream_get_meta_data($stream)['timed_out']]);
}

$fetch = function (string $url, array $options = []) {
    curl_setopt_array($curl = curl_init($url), $options + [CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => '']);
    return [md5(curl_exec($curl)), curl_errno($curl), curl_getinfo($curl, CURLINFO_RESPONSE_CODE)];
};
$show(fn () => $fetch("http://localhost:$tcp/large/abc"));
$show(fn () => $fetch("http://127.0.0.1:$tcp/missing", [CURLOPT_FAILONERROR => true]));
$show(fn () => $fetch("https://localhost:$tls/c", [CURLOPT_CAINFO => $trusting['ssl']['cafile']]));
$show(fn () => $fetch("https://localhost:$tls/untrusted"));
$show(fn () => $fetch("http://127.0.0.1:$tcp/never/", [CURLOPT_TIMEOUT_MS => 20]));
