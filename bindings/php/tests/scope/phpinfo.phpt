--TEST--
phpinfo() shows the settings and the registered slots
--INI--
scope.fiber_capture=Start
--FILE--
<?php
(new ReflectionExtension('scope'))->info();
?>
--EXPECTF--
scope

Scope support => enabled
Version => %d.%d.%d
Registered slots => locals, superglobals, %Stimezone%A

Directive => Local Value => Master Value
scope.superglobals => On => On
scope.session => On => On
scope.session_lock_timeout => 30 => 30%A
scope.locale_timezone => On => On
scope.fiber_capture => Start => Start
