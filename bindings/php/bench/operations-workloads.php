<?php

// The workloads of ./operations. Without the extension, each does the same work with no scopes.
// Usage: operations-workloads.php NAME COUNT

declare(strict_types=1);

define('SCOPED', class_exists('Scope'));

final class Adder
{
    public function add(int $n): int
    {
        return $n + 1;
    }
}

function increment(int $n): int
{
    return $n + 1;
}

function in_new_scope(Closure $body): mixed
{
    return SCOPED ? (new Scope())->run($body) : $body();
}

function bound(Closure $closure): Closure
{
    return SCOPED ? (new Scope())->bind($closure) : $closure;
}

function numbers(int $count): Generator
{
    while ($count--) {
        yield $count;
    }
}

function guarded(int &$ended = 0): Generator
{
    try {
        yield 1;
    } finally {
        $ended++;
    }
}

function nested(int $depth, int $count): Generator
{
    yield from $depth > 1 ? nested($depth - 1, $count) : numbers($count);
}

function drain(Generator $generator): void
{
    foreach ($generator as $value) {
    }
}

/** @return Fiber<void, void, never, void> */
function idle_fiber(): Fiber
{
    $fiber = new Fiber(function (): never {
        for (;;) {
            Fiber::suspend();
        }
    });
    $fiber->start();
    return $fiber;
}

function fill_superglobals(): void
{
    $_GET = $_POST = $_COOKIE = $_FILES = $_REQUEST = $_SERVER = range(1, 10000);
}

function start_session(): void
{
    $agree = fn (): bool => true;
    if (SCOPED) {
        // Separate callbacks are deprecated since PHP 8.4.
        @session_set_save_handler($agree, $agree, fn (): string => '', $agree, $agree, $agree);
        session_start(['use_cookies' => false, 'gc_probability' => 0, 'cache_limiter' => '']);
    }
}

// Compiled in a loop of its own, so that no closure call is counted with it.
function loop(string $setup, string $operation): Closure
{
    return eval("$setup; return function (int \$count) use (\$subject) { while (\$count--) { $operation; } };");
}

function round_of_scopes(int $size, string $prepare = 'time'): Closure
{
    // The collector's own work grows with the objects that are touched, whatever they are.
    gc_disable();
    return loop(
        "\$subject = [[], increment(...)];
        for (\$i = 0; SCOPED && \$i < $size; \$i++) { (\$subject[0][] = new Scope())->run('$prepare'); }",
        SCOPED ? "\$subject[0][\$count % $size]->run(\$subject[1], 1)" : "\$subject[1](\$count % $size)",
    );
}

function size_of(Closure $create, int $count): float
{
    // Once before, so that the engine's tables have grown.
    $objects = array_map($create, range(1, $count));
    $objects = array_fill(0, $count, null);
    $before = memory_get_usage();
    for ($i = 0; $i < $count; $i++) {
        $objects[$i] = $create();
    }
    return (memory_get_usage() - $before) / $count;
}

[$name, $count] = [$argv[1] ?? '', (int) ($argv[2] ?? 0)];
if (str_ends_with($name, '_size')) {
    exit((string) size_of(match ($name) {
        'scope_size' => fn (): ?object => SCOPED ? new Scope() : null,
        'generator_size' => fn (): Generator => numbers(1),
        default => fn (): Fiber => new Fiber('time'),
    }, $count));
}

for ($i = 0; $name === 'many_globals' && $i < 100000; $i++) {
    $GLOBALS["variable$i"] = $i;
}
$run = fn (string $callable): Closure => loop(
    "\$subject = [SCOPED ? new Scope() : null, $callable]",
    SCOPED ? '$subject[0]->run($subject[1], 1)' : '$subject[1](1)',
);
$twenty = implode(', ', array_map(fn (int $n): string => "\$p$n", range(1, 20)));
$prepare = fn (): Closure => match ($name) {
    'call' => loop('$subject = null', 'increment(1)'),
    'foreach' => fn (int $count) => drain(numbers($count)),
    'methods' => loop('$subject = numbers(-1)', '$subject->current(); $subject->next()'),
    'generator' => loop('$subject = null', 'drain(numbers(1))'),
    'finally' => loop('$subject = null', 'guarded()->current()'),
    'yield_from' => loop('$subject = null', 'drain(nested(1, 1))'),
    'deep_step' => fn (int $count) => drain(nested(1000, $count)),
    'deep_level' => loop('$subject = null', '$count % 1000 || drain(nested(1000, 1))'),
    'foreign_step' => fn (int $count) => drain(in_new_scope(fn (): Generator => numbers($count))),
    'fiber' => loop('$subject = increment(...)', '(new Fiber($subject))->start(1)'),
    'resume' => loop('$subject = idle_fiber()', '$subject->resume()'),
    'foreign_resume' => loop('$subject = in_new_scope(idle_fiber(...))', '$subject->resume()'),
    'run' => $run('increment(...)'),
    'run_method' => $run('[new Adder(), "add"]'),
    'bound' => loop('$subject = bound(increment(...))', '$subject(1)'),
    'bound_wide' => loop("\$subject = bound(fn ($twenty) => 1)", '$subject(' . implode(', ', range(1, 20)) . ')'),
    'bind' => loop(
        '$subject = SCOPED ? Scope::getCurrent() : null',
        SCOPED ? '$subject->bind(fn () => 1)()' : '(fn () => 1)()',
    ),
    'scope' => loop('$subject = increment(...)', SCOPED ? '(new Scope())->run($subject, 1)' : '$subject(1)'),
    'ten_scopes', 'many_globals' => round_of_scopes(10),
    'many_scopes' => round_of_scopes(100000),
    'large_input' => round_of_scopes(10, 'fill_superglobals'),
    'one_session' => round_of_scopes(1, 'start_session'),
    'many_sessions' => round_of_scopes(1000, 'start_session'),
    default => throw new InvalidArgumentException("No workload is named $name"),
};
echo in_new_scope(function () use ($prepare, $count): int {
    $workload = $prepare();
    $start = hrtime(true);
    $workload($count);
    return hrtime(true) - $start;
});
