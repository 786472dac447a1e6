<?php

// HTTP on a Unix socket, on TCP and on TLS, all in one process. It answers with the path's last
// part. /large/ repeats that, and /never/ is not answered.

[, $socket] = $argv;
$key = openssl_pkey_new(['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'prime256v1', 'private_key_bits' => 384]);
openssl_x509_export(openssl_csr_sign(openssl_csr_new(['commonName' => 'localhost'], $key), null, $key, 1), $certificate);
openssl_pkey_export($key, $secret);
file_put_contents('certificate', $certificate . $secret);
$context = stream_context_create(['ssl' => ['local_cert' => 'certificate'], 'socket' => ['backlog' => 128, 'tcp_nodelay' => true]]);
$listeners = ['tcp' => stream_socket_server('tcp://127.0.0.1:0', context: $context), 'tls' => stream_socket_server('tcp://127.0.0.1:0', context: $context)];
file_put_contents('ports', json_encode(array_map(fn ($listener) => (int) explode(':', stream_socket_get_name($listener, false))[1], $listeners)));
$listeners['unix'] = stream_socket_server("unix://$socket");

function answer($client, bool $isSecure): void
{
    stream_set_blocking($client, false);
    while ($isSecure && ($isDone = @stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_SERVER)) !== true) {
        $isDone === false ? throw new Exception() : Fiber::suspend();
    }
    for ($input = '';;) {
        while (!preg_match('~^\w+ (\S*/(\S*)).*?\r\n\r\n~s', $input, $head)) {
            $input .= $more = @fread($client, 8192);
            $more == '' && (feof($client) ? throw new Exception() : Fiber::suspend());
        }
        $input = substr($input, strlen($head[0]));
        $body = str_repeat($head[2], str_starts_with($head[1], '/large/') ? 200000 : 1);
        if (!str_starts_with($head[1], '/never/')) {
            stream_set_blocking($client, true);
            @fwrite($client, sprintf("HTTP/1.1 %s\r\nContent-Length: %d\r\n\r\n$body", $head[2] === 'missing' ? '404 Not Found' : '200 OK', strlen($body)));
            stream_set_blocking($client, false);
        }
        stripos($head[0], 'Connection: close') && !str_starts_with($head[1], '/never/') && throw new Exception();
    }
}

for ($clients = $fibers = [];;) {
    [$ready, $none] = [$listeners + $clients, null];
    stream_select($ready, $none, $none, null);
    foreach ($ready as $name => $stream) {
        try {
            if (is_int($id = $name)) {
                $fibers[$id]->resume();
            } elseif ($client = @stream_socket_accept($stream)) {
                $clients[$id = (int) $client] = $client;
                ($fibers[$id] = new Fiber(answer(...)))->start($client, $name === 'tls');
            }
        } catch (Exception) {
            fclose($clients[$id]);
            unset($clients[$id], $fibers[$id]);
        }
    }
}
