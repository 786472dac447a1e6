--TEST--
Under php-cgi each request has its own root, and leaves nothing for the next
--EXTENSIONS--
session
filter
intl
--SKIPIF--
<?php
require __DIR__ . '/fastcgi.inc';
find_program('cgi-fcgi') || exit('skip needs the FastCGI client cgi-fcgi');
getenv('TEST_PHP_CGI_EXECUTABLE') || exit('skip needs php-cgi');
?>
--FILE--
<?php
require __DIR__ . '/fastcgi.inc';

ask_several(start_cgi());
?>
--EXPECT_EXTERNAL--
expected.txt
