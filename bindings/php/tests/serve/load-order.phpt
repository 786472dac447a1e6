--TEST--
Other extensions may be loaded after this one
--EXTENSIONS--
pdo
--FILE--
<?php
require __DIR__ . '/../child.inc';

$later = array_merge(...array_map('loading', ['pdo', 'mysqlnd', 'mysqli', 'pgsql', 'mbstring', 'soap', 'intl']));
echo php([...with_scope(), ...$later], ['-r', '
    echo (new Scope())->run(fn () => new Exception("constructed"))->getMessage(), "\n";
    $needs = (new ReflectionExtension("scope"))->getDependencies();
    echo json_encode(array_diff(["pdo", "mysqli", "pgsql", "mbstring", "soap", "libxml", "zlib"], array_keys($needs)));']);
?>
--EXPECT--
constructed
[]
