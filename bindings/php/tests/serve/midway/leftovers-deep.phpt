--TEST--
Objects are taken from deep in a superglobal, in one pass
--FILE--
<?php
require __DIR__ . '/midway.inc';

// A pass for each level would take a minute.
const DEPTH = 2000;

serve(function () use (&$scope, &$object) {
    $scope = Scope::getCurrent();
    $row = range(1, 5000);
    $value = ['rows' => array_fill(0, 2000, $row), 'object' => new stdClass(), 7 => new stdClass()];
    $object = WeakReference::create($value['object']);
    for ($i = 0; $i < DEPTH; $i++) {
        $value = ['inner' => $value];
    }
    $_POST = $value;
});
$value = $scope->run(fn () => $_POST);
for ($i = 0; $i < DEPTH; $i++) {
    $value = $value['inner'];
}
echo json_encode([array_keys($value), count($value['rows']), $object->get()]), "\n";
?>
--EXPECT--
[["rows"],2000,null]
