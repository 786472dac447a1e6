--TEST--
Requests are served when disable_classes names SimpleXMLElement
--EXTENSIONS--
simplexml
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$settings = [...loading('simplexml'), ...with_scope(), 'disable_classes=SimpleXMLElement'];
$code = 'require $argv[1]; serve(fn () => print "served")->show();';
// PHP leaks parts of a disabled class.
echo php($settings, ['-r', $code, __DIR__ . '/../server.inc'], UNCHECKED_MEMORY);
?>
--EXPECT--
response: 200 [] served
