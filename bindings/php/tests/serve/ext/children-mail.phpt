--TEST--
However a request sends mail, sendmail gets its environment and no other request's descriptors
--EXTENSIONS--
mbstring
--SKIPIF--
<?php is_dir('/proc/self/fd') || exit('skip needs /proc'); ?>
--INI--
sendmail_path="sh {PWD}/sendmail"
--FILE--
<?php
require __DIR__ . '/../server.inc';

$senders = [
    'mail' => fn () => mail('ada@example.com', 'subject', 'text'),
    'mb_send_mail' => fn () => mb_send_mail('ada@example.com', 'subject', 'text'),
    'error_log' => fn () => error_log('text', 1, 'ada@example.com'),
];
foreach ($senders as $name => $send) {
    $held = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    serve(fn () => putenv("SENDER=$name") && $send());
}
?>
--EXPECT--
mail: 0 sockets
mb_send_mail: 0 sockets
error_log: 0 sockets
