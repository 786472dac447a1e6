--TEST--
A generator runs in its own scope, however PHP drives it
--FILE--
<?php
require __DIR__ . '/../../scopes.inc';

function steps()
{
    for ($i = 0; $i < 2; $i++) {
        $GLOBALS['seen'][] = name_of(Scope::getCurrent());
        try {
            yield $i;
        } catch (Exception) {
        }
    }
    $GLOBALS['seen'][] = name_of(Scope::getCurrent());
}

[$a, $b] = scopes('a', 'b');
$drivers = [
    'foreach' => function ($g) {
        foreach ($g as $key => $value) {
            $GLOBALS['seen'][] = name_of(Scope::getCurrent());
        }
    },
    'rewind' => fn ($g) => $g->rewind(),
    'valid' => fn ($g) => $g->valid(),
    'current' => fn ($g) => $g->current(),
    'key' => fn ($g) => $g->key(),
    'next' => fn ($g) => $g->next(),
    'send' => fn ($g) => $g->send(1),
    'throw' => fn ($g) => $g->throw(new Exception()),
    'getReturn' => fn ($g) => report_error($g->getReturn(...)),
    'array spread' => fn ($g) => [...$g],
    'argument spread' => fn ($g) => max(...$g),
    'iterator_to_array' => iterator_to_array(...),
    'iterator_count' => iterator_count(...),
    'IteratorIterator' => fn ($g) => iterator_count(new LimitIterator($g, 0, 5)),
    'NoRewindIterator' => fn ($g) => (new NoRewindIterator($g))->key(),
    'MultipleIterator' => function ($g) {
        ($all = new MultipleIterator())->attachIterator($g);
        iterator_count($all);
    },
    'IteratorAggregate' => fn ($g) => [...new class ($g) implements IteratorAggregate {
        public function __construct(private $inner)
        {
        }

        public function getIterator(): Generator
        {
            return $this->inner;
        }
    }],
    'Reflection' => fn ($g) => (new ReflectionMethod($g, 'next'))->invoke($g),
    'fiber' => fn ($g) => (new Fiber([$g, 'next']))->start(),
];
foreach ($drivers as $name => $drive) {
    $seen = [];
    $b->run(function () use ($drive, $a) {
        $drive($a->run(steps(...)));
        $GLOBALS['seen'][] = name_of(Scope::getCurrent());
    });
    echo $name, ': ', implode($seen), "\n";
}
echo name_of($a->run(steps(...))->getScope()), "\n";
?>
--EXPECT--
foreach: ababab
rewind: ab
valid: ab
current: ab
key: ab
next: aab
send: aab
throw: aab
Exception: Cannot get return value of a generator that hasn't returned
getReturn: ab
array spread: aaab
argument spread: aaab
iterator_to_array: aaab
iterator_count: aaab
IteratorIterator: aaab
NoRewindIterator: ab
MultipleIterator: aaab
IteratorAggregate: aaab
Reflection: aab
fiber: aab
a
