--TEST--
The default timezone follows the scope, and starts from the ini value
--INI--
date.timezone=Europe/Oslo
--FILE--
<?php
[$a, $b] = [new Scope(), new Scope()];
date_default_timezone_set('America/Lima');
$a->run(date_default_timezone_set(...), 'Asia/Tokyo');
$show = fn () => print(date('e H', 0) . "\n");
$a->run($show);
$b->run($show);
$a->run(fn () => (new Scope())->run($show));
$show();

// The ini value is shared, and counts where no timezone was set.
$a->run(ini_set(...), 'date.timezone', 'UTC');
$a->run($show);
$b->run($show);
?>
--EXPECT--
Asia/Tokyo 09
Europe/Oslo 01
Europe/Oslo 01
America/Lima 19
Asia/Tokyo 09
UTC 00
