--TEST--
A case that fails on both sides for a missing function or class does not count as agreeing
--SKIPIF--
<?php
require __DIR__ . '/compare.inc';
skip_without_cgi();
?>
--FILE--
<?php
require __DIR__ . '/compare.inc';

compare([
    'function' => 'try { absent_function(); } catch (Error $error) { echo $error->getMessage(); }',
    'class' => 'try { new AbsentClass(); } catch (Error $error) { echo htmlspecialchars($error->getMessage()); }',
    'on purpose' => 'try { undefined_function(); } catch (Error $error) { echo $error->getMessage(); }',
]);
?>
--EXPECT--
function proves nothing, as both sides say: Call to undefined function absent_function
class proves nothing, as both sides say: Class "AbsentClass" not found
1 of 3 agree
