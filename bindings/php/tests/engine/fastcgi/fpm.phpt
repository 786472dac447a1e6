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

ask_several(start_fpm());
?>
--EXPECT_EXTERNAL--
expected.txt
