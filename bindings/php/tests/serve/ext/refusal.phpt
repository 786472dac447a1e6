--TEST--
PHP starts, and serve() throws, when a structure that only it needs differs or dl() loads a stateful extension
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$serve = 'require "' . __DIR__ . '/../server.inc";
    try { echo serve(fn () => print "served")->body; } catch (Error $e) { echo $e->getMessage(); }';
$modules = [...loading('mbstring'), ...loading('pgsql'), ...loading('posix'), ...loading('sockets')];
$settings = [...$modules, 'extension=' . test_extension('other_engine'), ...with_scope()];
$changes = [
    'none', 'posix_get_last_error', 'socket_last_error', 'openssl_error_string', 'pcntl_get_last_error', 'libxml',
    'zlib', 'mbstring.strict_detection', 'pgsql.auto_reset_persistent',
];
foreach ($changes as $change) {
    $output = php($settings, ['-r', "echo (new Scope())->run(fn () => 'scope, '); $serve"], ['OTHER_ENGINE' => $change]);
    echo preg_replace('/Scope.serve\(\) cannot keep requests apart: (\S+) is not what .*/', 'refused for $1', $output), "\n";
}

$needs = ['mysqli' => 'mysqlnd'];
$stateful = [
    'gettext', 'gmp', 'imap', 'intl', 'mbstring', 'mysqli', 'odbc', 'pdo', 'pgsql', 'posix', 'soap', 'sockets', 'tidy',
];
$refused = [];
foreach (array_filter($stateful, loading(...)) as $name) {
    $output = php([...loading($needs[$name] ?? 'none'), ...with_scope()], ['-r', "dl('$name.so'); $serve"], UNCHECKED_MEMORY);
    $refused[] = $output === "Cannot isolate the state of $name, which dl() loaded: use php.ini" ? 'refused' : "$name: $output";
}
echo implode("\n", array_unique($refused)), "\n";
?>
--EXPECTF--
scope, served
scope, refused for zend_posix_globals
scope, refused for zend_sockets_globals
scope, refused for zend_openssl_globals
scope, refused for zend_pcntl_globals
scope, refused for zend_libxml_globals
scope, refused for zend_zlib_globals
scope, refused for zend_mbstring_globals
scope, refused for zend_pgsql_globals%r(\nrefused)?%r
