--TEST--
Rewriting yield from changes no message or line number
--INI--
zend.assertions=1
assert.exception=1
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function nothing()
{
    return false;
    yield;
}

report_error(fn () => (fn () => assert(yield from nothing()))()->current());
report_error(fn () => (fn () => \ASSERT(assertion: yield from nothing()))()->current());
$sources = [
    'namespace A; return fn () => assert(yield from nothing());',
    'namespace B; use function assert as check; return fn () => check(YIELD FROM nothing());',
    'namespace C; use function boolval as assert; return fn () => assert(yield from nothing());',
];
foreach ($sources as $source) {
    report_error(fn () => (eval($source))()->current());
}

$generator = (function () {
    yield from
        $missing;
})();
try {
    $generator->current();
} catch (Error $error) {
    echo $error->getLine(), "\n";
}
?>
--EXPECTF--
AssertionError: assert(%Syield from nothing()%S)
AssertionError: assert(assertion: %Syield from nothing()%S)
AssertionError: assert(%Syield from nothing()%S)
AssertionError: assert(%Syield from nothing()%S)
no error

Warning: Undefined variable $missing in %s on line 23
23
