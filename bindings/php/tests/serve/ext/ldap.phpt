--TEST--
The options that a request sets for all its LDAP connections are its own
--EXTENSIONS--
ldap
--FILE--
<?php
require __DIR__ . '/../server.inc';

// This only parses the address.
function options(): string
{
    $link = ldap_connect('ldap://127.0.0.1');
    $values = [];
    foreach ([LDAP_OPT_SIZELIMIT, LDAP_OPT_NETWORK_TIMEOUT, LDAP_OPT_REFERRALS] as $option) {
        $values[] = ldap_get_option($link, $option, $value) ? $value : '-';
    }
    return implode(' ', $values);
}
$sets = fn ($limit) => function () use ($limit) {
    ldap_set_option(null, LDAP_OPT_SIZELIMIT, $limit);
    ldap_set_option(null, LDAP_OPT_NETWORK_TIMEOUT, $limit);
    ldap_set_option(null, LDAP_OPT_REFERRALS, false);
    Fiber::suspend();
    echo options();
};
ldap_set_option(null, LDAP_OPT_SIZELIMIT, 9);
$boot = options();
together(ada: $sets(1), bob: $sets(2), other: fn () => var_export(options() === $boot));
var_dump(options() === $boot);
?>
--EXPECT--
ada: 200 [] 1 1 0
bob: 200 [] 2 2 0
other: 200 [] true
bool(true)
