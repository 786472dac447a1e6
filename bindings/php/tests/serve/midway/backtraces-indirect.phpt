--TEST--
A backtrace ends at its request across yield from, and in the server's code that it has called
--FILE--
<?php
require __DIR__ . '/midway.inc';

function trace(): string
{
    return implode(' ', array_column((new Exception())->getTrace(), 'function'));
}
function inner(): Generator
{
    yield trace();
    yield trace();
}
function outer(Generator $inner): Generator
{
    yield from $inner;
    yield trace();
}
function drive(Generator $generator): void
{
    foreach ($generator as $trace) {
        echo "[$trace]";
    }
}
function made_by_another(Closure $make): mixed
{
    serve(function () use ($make, &$made) {
        $made = $make();
    });
    return $made;
}
function show(string $title, Closure $handler): void
{
    $fiber = begin(fn () => [Fiber::suspend(), $handler()], $client = new Client());
    serve(fn () => $fiber->resume());
    echo "$title: ", preg_replace('/ ?\{closure[^]]*/', '', $client->body), "\n";
    str_contains($client->body, 'resume') && print "It shows its resumer\n";
}

show('its own', fn () => drive(outer(inner())));
show("another's delegate", fn () => drive(outer(made_by_another(inner(...)))));
show("another's delegator", function () {
    $inner = inner();
    drive(made_by_another(fn () => outer($inner)));
});
$generator = inner();
show("the server's generator", fn () => drive($generator));
$callback = Scope::getCurrent()->bind(fn () => trace());
show("the server's callback", fn () => print '[' . $callback() . ']');
?>
--EXPECT--
its own: [trace inner outer drive][trace inner outer drive][trace outer drive]
another's delegate: [trace inner][trace inner][trace outer]
another's delegator: [trace inner][trace inner][trace outer]
the server's generator: [trace inner drive][trace inner drive]
the server's callback: [trace]
