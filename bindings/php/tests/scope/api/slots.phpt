--TEST--
Another extension's local, inherited and deferred slots
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--INI--
extension=${SCOPE_TEST_EXTENSIONS}/probe.so
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

[$a, $b] = scopes('a', 'b');
echo "local\n";
$a->run('probe_put', 1);
var_dump($a->run('probe_peek'), $b->run('probe_peek'), probe_peek());
(new Scope())->run('probe_put', 'a dropped scope');
(new Scope())->run(fn () => probe_put([Scope::getCurrent(), witness('a cycle through the slot')]));
gc_collect_cycles();

echo "inherited\n";
$a->run('probe_tenant', 7);
$child = $a->run(fn () => new Scope());
var_dump($child->run('probe_tenant'), $b->run('probe_tenant'), $child->run('probe_tenant', 8), $a->run('probe_tenant'));

echo "deferred\n";
foreach ([$a, $a, $b, Scope::getRootScope(), $a] as $scope) {
    echo $scope->run('probe_count_lazily');
}
echo "\n";
$b->run('probe_put', 'a scope that is alive at shutdown');
?>
--EXPECT--
local
int(1)
NULL
NULL
finalizing a dropped scope
a cycle through the slot dies: root
inherited
int(7)
int(0)
int(8)
int(7)
deferred
12113
finalizing a scope that is alive at shutdown
