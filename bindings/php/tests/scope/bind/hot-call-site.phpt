--TEST--
A call site that the JIT compiled for a closure also honours bound copies of it
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function call_often(array $closures): array
{
    $counts = [];
    foreach ($closures as $closure) {
        for ($i = 0; $i < 300; $i++) {
            $name = $closure($i);
            $counts[$name] = ($counts[$name] ?? 0) + 1;
        }
    }
    return $counts;
}

[$a, $b] = scopes('a', 'b');
$plain = fn ($i) => name_of(Scope::getCurrent());
echo json_encode(call_often([$plain, $a->bind($plain), $plain, $b->bind($plain)])), "\n";
echo json_encode(call_often([$a->bind($plain), $plain, $b->bind($plain), $plain])), "\n";
?>
--EXPECT--
{"root":600,"a":300,"b":300}
{"a":300,"root":600,"b":300}
