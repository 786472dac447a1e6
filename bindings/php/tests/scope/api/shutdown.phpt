--TEST--
Another extension's state is finalized and freed at shutdown, in the root scope too
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../../child.inc';
$scripts = [
    'probe_put(str_repeat("the root, with no other scope", 1));',
    'new Scope(); probe_put("the root");',
    'probe_put([new ArrayObject([new stdClass()]), fn () => 1, fopen("php://memory", "r")]);',
    'probe_put([new Scope(), new Fiber("time"), (fn () => yield)(), Scope::getRootScope()]);',
    '$kept = new Scope(); $kept->run(fn () => probe_put([$kept, new ArrayObject()]));',
    'probe_tenant(1); probe_count_lazily(); $kept = new Scope(); $kept->run("probe_count_lazily");',
];
foreach ($scripts as $script) {
    echo '> ', php(with_scope('probe'), ['-r', "$script echo 'ended', PHP_EOL;"]);
}
?>
--EXPECT--
> ended
finalizing the root, with no other scope
> ended
finalizing the root
> ended
> ended
> ended
> ended
