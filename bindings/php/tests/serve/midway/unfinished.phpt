--TEST--
What a request's unfinished generator or fiber throws when something else drops it is logged
--INI--
log_errors=1
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('error_log', FOLDER . '/log');

final class Failing
{
    public function __destruct()
    {
        throw new Exception('secret');
    }
}
function steps(bool $has_finally): Generator
{
    if (!$has_finally) {
        $local = new Failing();
        yield;
    }
    try {
        yield;
    } finally {
        throw new Exception('secret');
    }
}
function started(Generator $steps): Generator
{
    $steps->current();
    return $steps;
}
function drop(): string
{
    $GLOBALS['shared'] = null;
    return 'goes on';
}

$kinds = [
    'finally' => fn () => started(steps(true)),
    'variable' => fn () => started(steps(false)),
    'fiber' => function () {
        ($fiber = new Fiber(function () {
            $steps = started(steps(true));
            Fiber::suspend();
        }))->start();
        return $fiber;
    },
];
foreach ($kinds as $kind => $make) {
    $keep = fn () => (bool) $GLOBALS['shared'] = $make();
    race("$kind, by its own", fn () => $keep() . drop());
    race("$kind, while it waits", fn () => $keep() . Fiber::suspend(), drop(...));
    serve($keep);
    race("$kind, while unwinding", function () {
        $held = $GLOBALS['shared'];
        drop();
        throw new Exception('own');
    });
    serve($keep);
    echo "$kind, by the server: ", drop(), "\n";
}
echo 'logged: ', substr_count(file_get_contents(FOLDER . '/log'), 'Uncaught Exception: secret'), "\n";
?>
--EXPECT--
finally, by its own: Exception: secret
finally, while it waits: 1 | goes on
finally, while unwinding: Exception: own
finally, by the server: goes on
variable, by its own: Exception: secret
variable, while it waits: 1 | goes on
variable, while unwinding: Exception: own
variable, by the server: goes on
fiber, by its own: Exception: secret
fiber, while it waits: 1 | goes on
fiber, while unwinding: Exception: own
fiber, by the server: goes on
logged: 9
