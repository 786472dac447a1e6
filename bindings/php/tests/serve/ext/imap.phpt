--TEST--
imap's errors are a request's own, and those that it has not read are reported as it ends
--EXTENSIONS--
imap
--FILE--
<?php
require __DIR__ . '/../server.inc';

set_error_handler(function ($type, $message) {
    $GLOBALS['reported'][] = "{$_GET['user']}: $message";
});
$page = fn (string $address, bool $reads) => function () use ($address, $reads) {
    $_GET['user'] = $address;
    imap_rfc822_parse_adrlist($address, 'example.com');
    Fiber::suspend();
    echo json_encode($reads ? imap_errors() : imap_last_error());
};
together(first: $page('ada <', true), second: $page('bob', true), third: $page('eve <', false));
together(later: $page('sam', true));
echo implode("\n", $reported), "\n";
?>
--EXPECTF--
first: 200 [] ["Unexpected characters at end of address: <"]
second: 200 [] false
third: 200 [] "Unexpected characters at end of address: <"
later: 200 [] false
eve <: %s: Unexpected characters at end of address: < (errflg=3)
