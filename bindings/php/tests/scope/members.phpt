--TEST--
Scope\members() lists the fibers and generators that keep a scope alive
--FILE--
<?php
require __DIR__ . '/../scopes.inc';

[$a] = scopes('a');
$fiber = $a->run(fn () => new Fiber(fn () => Fiber::suspend()));
$generator = $a->run(fn () => yield witness('value'));
$other = new Fiber(fn () => $a->run(Fiber::suspend(...)));
$other->start();
var_dump(Scope\members($a) === [$fiber, $generator]);
var_dump(Scope\members(Scope::getRootScope()) === [$other]);
unset($fiber);
var_dump(Scope\members($a) === [$generator]);

// One that is being freed is not handed out again.
$generator = $a->run(fn () => yield new class {
    public function __destruct()
    {
        var_dump(Scope\members(Scope::getCurrent()));
    }
});
$generator->current();
unset($generator);
report_error(fn () => Scope\members(new stdClass()));
?>
--EXPECT--
bool(true)
bool(true)
bool(true)
array(0) {
}
TypeError: Scope\members(): Argument #1 ($scope) must be of type Scope, stdClass given
