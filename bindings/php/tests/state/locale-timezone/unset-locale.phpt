--TEST--
With no locale configured, a new scope has ICU's default
--EXTENSIONS--
intl
--FILE--
<?php
$default = Locale::getDefault();
Locale::setDefault('ja_JP');
var_dump((new Scope())->run(Locale::getDefault(...)) === $default, Locale::getDefault());
?>
--EXPECT--
bool(true)
string(5) "ja_JP"
