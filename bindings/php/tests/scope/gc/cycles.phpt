--TEST--
Cycles through scopes, bound closures, generators and suspended calls are collected
--FILE--
<?php
function suspended(Closure $body): Fiber
{
    $fiber = new Fiber($body);
    $fiber->start();
    return $fiber;
}

// Each gets an object, and ties it into a cycle.
$cycles = [
    'bound closure' => fn ($o) => $o->held = (new Scope())->bind(fn () => $o),
    'bound $this' => fn ($o) => $o->held = (new Scope())->bind((fn () => 1)->bindTo($o)),
    'scope of a bound closure' => fn ($o) => (new Scope())->run(function () use ($o) {
        $_GET = [$o, Scope::getCurrent()->bind(strlen(...))];
    }),
    'superglobal' => fn ($o) => (new Scope())->run(fn () => $_SERVER = [$o, Scope::getCurrent()]),
    'referenced superglobal' => fn ($o) => (new Scope())->run(function () use ($o) {
        $o->held = &$_POST;
        $_POST = [$o, Scope::getCurrent()];
    }),
    'own generator' => fn ($o) => (new Scope())->run(fn () => $_GET = [(fn () => yield $o)()]),
    'own fiber' => fn ($o) => (new Scope())->run(function () use ($o) {
        $_GET = [suspended(fn () => Fiber::suspend($o))];
    }),
    'delegation' => function ($o) {
        $inner = (new Scope())->run(fn () => yield $_GET = [$o]);
        $o->held = (new Scope())->run(fn () => yield from $inner);
        $o->held->valid();
    },
    'run() callback' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->run(fn () => [Fiber::suspend(), $o])
    ),
    'run() argument' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->run(fn ($x) => Fiber::suspend(), $o)
    ),
    'run() named argument' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->run(fn (...$x) => Fiber::suspend(), x: $o)
    ),
    'entered scope' => fn ($o) => $o->held = suspended(fn () => (new Scope())->run(function () use ($o) {
        $_GET = [$o];
        Fiber::suspend();
    })),
    'bound call' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->bind(fn ($x) => [Fiber::suspend(), $o])($o)
    ),
    'bound call with names' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->bind(fn (...$x) => Fiber::suspend())($o, x: $o)
    ),
    'bound entry function' => fn ($o) => $o->held = suspended(
        (new Scope())->bind(fn () => [Fiber::suspend(), $o])
    ),
    'Closure::call()' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->bind(fn () => [Fiber::suspend(), $o])->call($o)
    ),
    'generator in a fiber' => fn ($o) => $o->held = suspended(
        fn () => (new Scope())->run(fn () => yield [$_GET = [$o], Fiber::suspend()])->valid()
    ),
];
foreach ($cycles as $name => $tie) {
    $object = new class {
        public $held;
    };
    $tie($object);
    $weak = WeakReference::create($object);
    gc_collect_cycles();
    $whole = $object->held === null || is_array($object->held) || $object->held::class;
    unset($object);
    gc_collect_cycles();
    gc_collect_cycles();
    echo $name, ': ', $whole && !$weak->get() ? 'collected' : 'leaked', "\n";
}
?>
--EXPECT--
bound closure: collected
bound $this: collected
scope of a bound closure: collected
superglobal: collected
referenced superglobal: collected
own generator: collected
own fiber: collected
delegation: collected
run() callback: collected
run() argument: collected
run() named argument: collected
entered scope: collected
bound call: collected
bound call with names: collected
bound entry function: collected
Closure::call(): collected
generator in a fiber: collected
