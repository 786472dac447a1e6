--TEST--
scope.locale_timezone=0 leaves both shared
--EXTENSIONS--
intl
--INI--
scope.locale_timezone=0
--FILE--
<?php
(new Scope())->run(fn () => date_default_timezone_set('Asia/Tokyo') && Locale::setDefault('ja_JP'));
echo date_default_timezone_get(), ' ', Locale::getDefault(), "\n";
?>
--EXPECT--
Asia/Tokyo ja_JP
