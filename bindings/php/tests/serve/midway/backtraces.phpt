--TEST--
A backtrace ends at its request
--INI--
zend.exception_ignore_args=0
zend.exception_string_param_max_len=15
--FILE--
<?php
require __DIR__ . '/midway.inc';

final class Failure extends RuntimeException
{
}
function look(): string
{
    ob_start();
    debug_print_backtrace();
    $names = fn ($trace) => implode(' ', preg_grep('/^(look|own|other|serve|begin)$/', array_column($trace, 'function')));
    $traces = [debug_backtrace(), ...array_map(fn ($e) => $e->getTrace(), [new Failure(), new Error(), new ErrorException()])];
    return implode('/', array_unique(array_map($names, $traces))) . (str_contains(ob_get_clean(), 'SECRET') ? ' SECRET' : '');
}
function own(Closure $body)
{
    return $body();
}
function other(Closure $body)
{
    serve(fn () => (fn ($password) => $GLOBALS['got'] = $body())('SECRET'));
}
function steps()
{
    yield 1;
    yield from (fn () => yield own(look(...)))();
}

echo 'handler: ', serve(fn () => print own(look(...)))->body, "\n";
echo 'own child: ', serve(fn () => own(fn () => (new Fiber(fn () => print look()))->start()))->body, "\n";
echo 'inner scope: ', serve(fn () => own(fn () => print (new Scope())->run(look(...))))->body, "\n";

$handler = begin(function () {
    Fiber::suspend();
    echo own(look(...));
}, $client = new Client());
other($handler->resume(...));
echo "resumed: $client->body\n";

$reflect = fn () => array_column((new ReflectionFiber(Fiber::getCurrent()))->getTrace(), 'function');
begin(fn () => print implode(' ', preg_grep('/^(own|serve)$/', own($reflect))), $client = new Client());
echo "reflected: $client->body\n";

serve(function () use (&$ways) {
    $child = fn () => new Fiber(function ($waits) {
        $waits && Fiber::suspend();
        Fiber::suspend(own(look(...)));
    });
    [$fresh, $waiting, $generator] = [$child(), $child(), steps()];
    $waiting->start(true);
    $scope = Scope::getCurrent();
    $ways = [
        'started' => fn () => $fresh->start(false),
        'child' => fn () => $waiting->resume(),
        'bound' => $scope->bind(fn () => own(look(...))),
        'run' => fn () => $scope->run(own(...), look(...)),
        'generator' => function () use ($generator) {
            foreach ($generator as $last);
            return $last;
        },
    ];
});
foreach ($ways as $name => $way) {
    other($way);
    echo "$name: $got\n";
}
$loop = new Fiber(fn () => Fiber::suspend(own(look(...))));
other($loop->start(...));
echo "the server's fiber: $got\n";
echo 'the server: ', own(look(...)), "\n";

Scope\on_retire(fn () => null);
ini_set('error_log', FOLDER . '/log');
$failing = begin(function () {
    Fiber::suspend();
    eval('function own() {}');
}, $client = new Client());
other($failing->resume(...));
echo 'fatal: ', json_encode([str_contains($client->body, 'Cannot redeclare'), str_contains($client->body, 'SECRET')]), "\n";
?>
--EXPECT--
handler: look own
own child: look own
inner scope: look own
resumed: look own
reflected: own
started: look own
child: look own
bound: look own
run: look own
generator: look own
the server's fiber: look own
the server: look own
fatal: [true,false]
