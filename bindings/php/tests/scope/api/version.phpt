--TEST--
An extension does not start without the scope extension, or with another version of its API
--SKIPIF--
<?php
require __DIR__ . '/../../child.inc';
skip_unless_built();
?>
--FILE--
<?php
require __DIR__ . '/../../child.inc';
$run = fn (array $settings) => php($settings, ['-r', 'echo "script ran\n";'], UNCHECKED_MEMORY);
echo $run(array_reverse(with_scope('probe')));
echo $run(with_scope('probe_999'));
echo $run(['extension=' . test_extension('probe')]);
?>
--EXPECTF--
script ran

Warning: Built for version 999 of the scope API, but %d is loaded in %s

Fatal error: Unable to start probe module in %s
exit status %d

Warning: The scope extension is not loaded in %s

Fatal error: Unable to start probe module in %s
exit status %d
