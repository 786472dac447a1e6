--TEST--
The sendmail of imap_mail() gets no other request's descriptors
--EXTENSIONS--
imap
--SKIPIF--
<?php is_dir('/proc/self/fd') || exit('skip needs /proc'); ?>
--INI--
sendmail_path="sh {PWD}/sendmail"
--FILE--
<?php
require __DIR__ . '/../server.inc';

$held = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
serve(fn () => putenv('SENDER=imap_mail') && imap_mail('ada@example.com', 'subject', 'text'));
?>
--EXPECT--
imap_mail: 0 sockets
