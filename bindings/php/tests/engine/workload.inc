<?php

// A little of everything that the extension hooks. It declares, and runs nothing, so that opcache
// can preload and cache it with or without the extension.

function workload_inner(Closure $check, string $name): Generator
{
    try {
        $check($name);
        yield 1;
        $check($name);
        return yield 2;
    } finally {
        $check($name);
    }
}

function workload_outer(Closure $check, string $name, Generator $inner): Generator
{
    $check($name);
    try {
        yield from $inner;
    } catch (LogicException) {
    }
    $check($name);
    yield 3;
}

// Returns how many checks it made, and prints those that failed. `$pause` is called inside scopes.
function workload(string $tag = '', ?Closure $pause = null): int
{
    $zones = ['a' => 'Asia/Tokyo', 'b' => 'Europe/Oslo'];
    $scopes = [];
    foreach ($zones as $name => $zone) {
        $scopes[$name] = new Scope();
        $scopes[$name]->run(function () use ($name, $zone, $tag) {
            $_GET['name'] = $tag . $name;
            date_default_timezone_set($zone);
        });
    }
    $checks = 0;
    $check = function (string $name) use ($scopes, $zones, $tag, $pause, &$checks): void {
        $pause && $pause();
        $checks++;
        $seen = [Scope::getCurrent(), $_GET['name'] ?? null, date_default_timezone_get()];
        if ($seen !== [$scopes[$name], $tag . $name, $zones[$name]]) {
            echo "check $checks is not in scope $name\n";
        }
    };
    ['a' => $a, 'b' => $b] = $scopes;

    $b->run($a->bind(call_user_func(...)), $check, 'a');

    $fiber = $a->run(fn () => new Fiber(function () use ($check, $b) {
        $check('a');
        $b->run(function () use ($check) {
            Fiber::suspend();
            $check('b');
        });
        $check('a');
    }));
    $fiber->start();
    $a->run(function () use ($fiber, $check) {
        $fiber->resume();
        $check('a');
    });

    $delegate = fn () => $a->run('workload_outer', $check, 'a', $b->run('workload_inner', $check, 'b'));
    iterator_to_array($delegate(), false);
    $delegate()->throw(new LogicException());
    $delegate()->current();
    return $checks;
}
