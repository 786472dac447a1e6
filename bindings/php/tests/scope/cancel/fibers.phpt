--TEST--
A cancelled scope's fibers get one Cancelled, where they wait
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function fiber_in(Scope $scope, Closure $body): Fiber
{
    return $scope->run(fn () => new Fiber($body));
}

function waits(string $name): void
{
    try {
        Fiber::suspend();
        echo "$name went on\n";
    } catch (Scope\Cancelled $cancelled) {
        say("$name cancelled in {$cancelled->getTrace()[0]['function']}, for " . $cancelled->getPrevious()?->getMessage());
    }
}

[$a, $b] = scopes('a', 'b');
Scope\on_cancel(fn ($scope, $reason) => say('told of ' . name_of($scope) . ' ' . get_debug_type($reason)));
($twice = fiber_in($a, fn () => [waits('first'), waits('second')]))->start();
($thrown = fiber_in($a, fn () => [waits('thrown into'), waits('thrown into')]))->start();
($other = fiber_in($b, fn () => waits('other')))->start();
($cleaning = fiber_in($a, function () {
    try {
        Fiber::suspend();
    } finally {
        echo 'finally waited for ', Fiber::suspend(), "\n";
    }
}))->start();
$unstarted = fiber_in($a, fn () => print "never\n");

$b->run(Scope\cancel(...), $a, new Exception('time'));
Scope\cancel($a, new Exception('ignored'));
var_dump(Scope\is_cancelled($a), Scope\is_cancelled($b), $twice->isSuspended());
$twice->resume();
$twice->resume();
$thrown->throw(new Exception('replaced'));
$thrown->resume();
$other->resume();
$cleaning->resume();
report_error(fn () => $cleaning->resume('this'));
report_error($unstarted->start(...));
($later = fiber_in($a, fn () => waits('later')))->start();
$later->resume();
report_error(fn () => Scope\cancel(Scope::getRootScope()));

echo "-- its own scope\n";
[$own] = scopes('own');
($fiber = fiber_in($own, function () use ($own) {
    Scope\cancel($own);
    echo "runs on\n";
    waits('itself');
}))->start();
$fiber->resume();

echo "-- through a child\n";
[$family] = scopes('family');
($parent = fiber_in($family, function () use ($family) {
    ($child = new Fiber(fn () => [Fiber::suspend(), Scope\cancel($family), Fiber::suspend()]))->start();
    report_error($child->resume(...));
    report_error($child->resume(...));
    waits('parent');
}))->start();
$parent->resume();

echo "-- dropped\n";
[$dropped] = scopes('dropped');
($fiber = fiber_in($dropped, function () {
    try {
        waits('dropped');
    } finally {
        echo "closed\n";
    }
}))->start();
Scope\cancel($dropped, new class ($dropped) extends Exception {
    public function __construct(private Scope $cycle)
    {
    }
});
$gone = WeakReference::create($dropped);
unset($fiber, $dropped);
gc_collect_cycles();
var_dump($gone->get());
?>
--EXPECT--
told of a Exception: root
bool(true)
bool(false)
bool(true)
first cancelled in suspend, for time: a
second went on
thrown into cancelled in suspend, for time: a
thrown into went on
other went on
finally waited for this
Scope\Cancelled: The scope was cancelled
Scope\Cancelled: The scope was cancelled
later went on
ValueError: Scope\cancel(): Argument #1 ($scope) must not be the root scope
-- its own scope
told of own null: root
runs on
itself cancelled in suspend, for : own
-- through a child
told of family null: root
Scope\Cancelled: The scope was cancelled
Scope\Cancelled: The scope was cancelled
parent went on
-- dropped
told of dropped Exception@anonymous: root
closed
NULL
