--TEST--
The default locale follows the scope, and starts from the ini value
--EXTENSIONS--
intl
--INI--
intl.default_locale=nb_NO
--FILE--
<?php
$show = fn () => print(Locale::getDefault() . ' ' . ini_get('intl.default_locale') . "\n");
Locale::setDefault(implode('_', ['es', 'PE']));
[$a, $b] = [new Scope(), new Scope()];
$a->run(Locale::setDefault(...), implode('_', ['ja', 'JP']));
$a->run($show);
$b->run($show);
$show();

$b->run(ini_set(...), 'intl.default_locale', implode('_', ['de', 'DE']));
$a->run(ini_restore(...), 'intl.default_locale');
$a->run($show);
$b->run($show);
$b->run(Locale::setDefault(...), 'fr_FR');
$b->run(ini_restore(...), 'intl.default_locale');
$b->run($show);
(new Scope())->run($show);
$show();
?>
--EXPECT--
ja_JP ja_JP
nb_NO nb_NO
es_PE es_PE
nb_NO nb_NO
de_DE de_DE
nb_NO nb_NO
nb_NO nb_NO
es_PE es_PE
