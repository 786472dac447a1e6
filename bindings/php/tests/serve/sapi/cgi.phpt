--TEST--
serve() works under php-cgi, and leaves nothing for its next request
--EXTENSIONS--
session
filter
intl
--SKIPIF--
<?php
require __DIR__ . '/../../engine/fastcgi/fastcgi.inc';
find_program('cgi-fcgi') || exit('skip needs the FastCGI client cgi-fcgi');
getenv('TEST_PHP_CGI_EXECUTABLE') || exit('skip needs php-cgi');
?>
--FILE--
<?php
require __DIR__ . '/../../engine/fastcgi/fastcgi.inc';

$socket = start_cgi();
ask($socket, 'end=serve', page: __DIR__ . '/fastcgi-page.inc');
ask($socket, 'end=return');
?>
--EXPECT_EXTERNAL--
fastcgi.txt
