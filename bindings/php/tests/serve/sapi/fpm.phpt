--TEST--
serve() works under php-fpm, and leaves nothing for its next request
--EXTENSIONS--
session
filter
intl
--SKIPIF--
<?php
require __DIR__ . '/../../engine/fastcgi/fastcgi.inc';
find_program('cgi-fcgi') || exit('skip needs the FastCGI client cgi-fcgi');
is_file(fpm_program()) || exit('skip needs php-fpm');
?>
--FILE--
<?php
require __DIR__ . '/../../engine/fastcgi/fastcgi.inc';

$socket = start_fpm();
ask($socket, 'end=serve', page: __DIR__ . '/fastcgi-page.inc');
ask($socket, 'end=return');
?>
--EXPECT_EXTERNAL--
fastcgi.txt
