--TEST--
A request's LDAP connection presents that request's certificate, and otherwise the server's
--EXTENSIONS--
ldap
openssl
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

$folder = temporary_folder();
foreach (['directory', 'boot', 'ada', 'bob'] as $name) {
    $key = openssl_pkey_new(['private_key_bits' => 2048]);
    openssl_x509_export(openssl_csr_sign(openssl_csr_new(['commonName' => $name], $key), null, $key, 1), $certificate);
    openssl_pkey_export($key, $secret);
    file_put_contents("$folder/$name.pem", $certificate . $secret);
}
$code = <<<'PHP'
    $options = ['local_cert' => $argv[1], 'capture_peer_cert' => true];
    $options += ['verify_peer' => true, 'verify_peer_name' => false, 'allow_self_signed' => true];
    $server = stream_socket_server('tls://127.0.0.1:0', context: stream_context_create(['ssl' => $options]));
    echo stream_socket_get_name($server, false), "\n";
    for ($i = 0; $i < 6 && $client = stream_socket_accept($server, 30); $i++) {
        echo openssl_x509_parse(stream_context_get_options($client)['ssl']['peer_certificate'])['subject']['CN'], "\n";
        fclose($client);
    }
    PHP;
$directory = proc_open([PHP_BINARY, '-n', '-r', $code, "$folder/directory.pem"], [1 => ['pipe', 'w']], $pipes);
$address = trim(fgets($pipes[1]));

$presented = function () use ($address, $pipes) {
    @ldap_bind(ldap_connect("ldaps://$address"));
    return trim(fgets($pipes[1]));
};
$choose = fn ($name) => ldap_set_option(null, LDAP_OPT_X_TLS_CERTFILE, "$folder/$name.pem")
    && ldap_set_option(null, LDAP_OPT_X_TLS_KEYFILE, "$folder/$name.pem");
$user = fn ($name) => function () use ($name, $choose, $presented) {
    $choose($name);
    Fiber::suspend();
    echo $presented();
};
ldap_set_option(null, LDAP_OPT_X_TLS_REQUIRE_CERT, LDAP_OPT_X_TLS_NEVER);
$choose('boot');
together(first: $user('ada'), second: $user('bob'), other: fn () => print $presented());
together(later: $user('bob'), other: fn () => print $presented());
echo $presented(), "\n";
proc_close($directory);
?>
--EXPECT--
first: 200 [] ada
second: 200 [] bob
other: 200 [] boot
later: 200 [] bob
other: 200 [] boot
boot
