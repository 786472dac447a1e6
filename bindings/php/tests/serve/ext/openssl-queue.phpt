--TEST--
An error that PHP leaves in OpenSSL's own queue stays its request's
--EXTENSIONS--
openssl
--FILE--
<?php
require __DIR__ . '/../server.inc';

function errors()
{
    for ($errors = []; $error = openssl_error_string();) {
        $errors[] = $error;
    }
    return $errors;
}

[$key, $other_key] = [openssl_pkey_new(['private_key_bits' => 1024]), openssl_pkey_new(['private_key_bits' => 1024])];
$certificate = openssl_csr_sign(openssl_csr_new(['commonName' => 'a'], $key), null, $key, 1);
errors();
$failures = [
    fn () => openssl_x509_check_private_key($certificate, $other_key),
    fn () => openssl_pkcs12_export($certificate, $archive, $other_key, ''),
    fn () => openssl_digest('text', 'unknown'),
    fn () => openssl_encrypt('text', 'unknown', 'key'),
    fn () => openssl_pbkdf2('password', 'salt', 8, 1, 'unknown'),
    fn () => openssl_x509_read('no certificate') || openssl_cipher_iv_length('unknown'),
];
foreach ($failures as $failure) {
    @$failure();
    $expected = errors();
    $failing = new Fiber(fn () => serve(function () use ($failure, $expected) {
        @$failure();
        Fiber::suspend();
        var_export(errors() === $expected);
    })->show());
    $failing->start();
    serve(fn () => print count(errors()))->show();
    $failing->resume();
}
?>
--EXPECT--
response: 200 [] 0
response: 200 [] true
response: 200 [] 0
response: 200 [] true
response: 200 [] 0
response: 200 [] true
response: 200 [] 0
response: 200 [] true
response: 200 [] 0
response: 200 [] true
response: 200 [] 0
response: 200 [] true
