--TEST--
An extension that was built with the header of release 0.1.0 still loads and works
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$code = '
    [$a, $b] = [new Scope(), new Scope()];
    $a->run("probe_put", "local");
    $a->run("probe_tenant", 7);
    $child = $a->run(fn () => new Scope());
    $lazily = array_map(fn ($scope) => $scope->run("probe_count_lazily"), [$a, $a, $b]);
    echo json_encode([$a->run("probe_peek"), $b->run("probe_peek"), $child->run("probe_tenant"), $lazily]), "\n";
    $cycle = WeakReference::create($b);
    $b->run("probe_put", [$b]);
    unset($b);
    gc_collect_cycles();
    var_dump($cycle->get());
';
echo $old = php(with_scope('probe_released'), ['-r', $code]);
var_dump($old === php(with_scope('probe'), ['-r', $code]));
?>
--EXPECTF--
%A["local",null,7,[1,2,1]]
%ANULL
%Abool(true)
