--TEST--
An uncaught exception shows run() in its trace, and is handled in the root scope
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

set_exception_handler(function (Throwable $error) {
    say('handler');
    echo $error->getTraceAsString(), "\n";
});
(new Scope())->run(fn () => throw new Exception(), 1);
?>
--EXPECTF--
handler: root
#0 [internal function]: {closure%S}(1)
#1 %s(%d): Scope->run(Object(Closure), 1)
#2 {main}
