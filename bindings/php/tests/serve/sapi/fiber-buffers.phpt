--TEST--
The buffers that a request's child fiber opens are its own while it is suspended
--FILE--
<?php

require __DIR__ . '/../server.inc';

function render(string $name): string
{
    ob_start();
    echo "<$name>";
    Fiber::suspend();
    ob_start(fn ($text) => strtoupper($text));
    echo $name;
    Fiber::suspend();
    ob_end_flush();
    echo "</$name>";
    return ob_get_clean();
}

function started(Closure $body, mixed ...$args): Fiber
{
    ($fiber = new Fiber($body))->start(...$args);
    return $fiber;
}

function in_parallel(): void
{
    $fibers = [started(render(...), 'a'), started(render(...), 'b')];
    echo 'level ', ob_get_level(), ' ';
    finish(...$fibers);
    echo $fibers[0]->getReturn(), $fibers[1]->getReturn();
}

// Like a loop's: the root's, and it lives on after each callback.
$worker = started(function () {
    while (true) {
        Fiber::suspend()();
    }
});

together(...[
    'parallel' => in_parallel(...),
    'in a buffer' => fn () => [ob_start(fn ($text) => "[$text]"), in_parallel()],
    'in a capture' => fn () => print(strlen($text = Scope\capture(in_parallel(...))) . " $text"),
    'left open' => function () {
        finish(started(fn () => [ob_start(fn ($text) => strtoupper($text)), print('child, '), Fiber::suspend()]));
        echo 'handler';
    },
    'left by a callback' => function () use ($worker) {
        $worker->resume(Scope::getCurrent()->bind(fn () => [ob_start(), print('callback')]));
        echo strrev(ob_get_clean());
    },
    'grandchild' => fn () => started(function () {
        ob_start();
        started(fn () => print('nested'));
        echo strrev(ob_get_clean());
    }),
    'outlived' => function () use (&$late) {
        $late = started(render(...), 'late');
        echo 'only this';
    },
    'waits in the root' => function () {
        $fiber = started(fn () => Scope\capture(fn () => [print('a'), Scope::getRootScope()->run(Fiber::suspend(...)), print('b')]));
        echo 'handler ';
        finish($fiber);
        echo $fiber->getReturn();
    },
    'exit in a capture' => fn () => Scope\capture(fn () => exit('bye')),
    'headers' => fn () => [Scope\capture(fn () => print(str_repeat('x', 20000))), header('X-Late: 1')],
]);
finish($late);
echo $late->getReturn(), "\n";

serve(function () use (&$scope) {
    $scope = WeakReference::create(Scope::getCurrent());
    started(function () {
        $self = Fiber::getCurrent();
        ob_start(fn () => $self ? '' : '');
        Fiber::suspend();
    });
});
gc_collect_cycles();
var_dump($scope->get());
?>
--EXPECT--
parallel: 200 [] level 0 <a>A</a><b>B</b>
in a buffer: 200 [] [level 1 <a>A</a><b>B</b>]
in a capture: 200 [] 24 level 0 <a>A</a><b>B</b>
left open: 200 [] CHILD, HANDLER
left by a callback: 200 [] kcabllac
grandchild: 200 [] detsen
outlived: 200 [] only this
waits in the root: 200 [] handler ab
exit in a capture: 200 [] bye
headers: 200 [X-Late: 1] 
<late>LATE</late>
NULL
