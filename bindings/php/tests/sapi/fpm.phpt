--TEST--
Under php-fpm each request has its own root, and leaves nothing for the next
--EXTENSIONS--
session
filter
intl
--SKIPIF--
<?php
require __DIR__ . '/fastcgi.inc';
find_program('cgi-fcgi') || exit('skip needs the FastCGI client cgi-fcgi');
is_file(fpm_program()) || exit('skip needs php-fpm');
?>
--FILE--
<?php
require __DIR__ . '/fastcgi.inc';

file_put_contents($pool = temporary_folder() . '/fpm.conf', <<<INI
    [global]
    error_log = log
    [test]
    listen = socket
    pm = static
    pm.max_children = 1
    security.limit_extensions = .inc

    INI);
ask_several(start_server(fpm_program(), '-F', '-R', '-p', '{folder}', '-y', $pool, ...server_options()));
?>
--EXPECT_EXTERNAL--
expected.txt
