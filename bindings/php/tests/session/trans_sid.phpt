--TEST--
The URL rewriter adds the id of the scope that flushes it
--EXTENSIONS--
session
--INI--
session.use_only_cookies=0
session.use_trans_sid=1
error_reporting=E_ALL & ~E_DEPRECATED
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$a = scope_with_session('a');
$b = scope_with_session('b');
$link = function () {
    echo "<a href=\"/page\">\n";
    ob_flush();
};
$a->run($link);
$b->run($link);
(new Scope())->run($link);
$link();
$a->run(session_destroy(...));
$a->run($link);
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
<a href="/page?PHPSESSID=a">
<a href="/page?PHPSESSID=b">
<a href="/page">
<a href="/page">
<a href="/page?PHPSESSID=a">
