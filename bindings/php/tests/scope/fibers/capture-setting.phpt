--TEST--
A misspelt scope.fiber_capture is named
--INI--
scope.fiber_capture=begin
--FILE--
<?php
echo ini_get('scope.fiber_capture'), "\n";
?>
--EXPECTF--
%Ascope.fiber_capture must be "construct" or "start", not "begin"%a
construct
