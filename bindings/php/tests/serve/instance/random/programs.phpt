--TEST--
Random programs see their own instance's statics and globals
--FILE--
<?php
require __DIR__ . '/program.inc';

write_programs($folder = temporary_folder());
run_programs($folder);
?>
--EXPECT--
checked
