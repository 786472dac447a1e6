--TEST--
phpinfo() in a request is HTML, with the input escaped
--FILE--
<?php
require __DIR__ . '/../server.inc';

$page = serve(fn () => phpinfo(INFO_VARIABLES), ['QUERY_STRING' => 'a=%3Cscript%3E'])->body;
var_dump(str_contains($page, '<script>'), str_contains($page, '&lt;script&gt;'));
?>
--EXPECT--
bool(false)
bool(true)
