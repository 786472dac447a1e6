--TEST--
run() makes its scope current, nests, and restores the previous one on return and on throw
--FILE--
<?php
require __DIR__ . '/../scopes.inc';

[$a, $b] = scopes('a', 'b');
say('start');
var_dump($a->run(function () use ($a, $b) {
    say('outer');
    $b->run(function () use ($a) {
        say('inner');
        $a->run(say(...), 'entered again');
        Scope::getRootScope()->run(say(...), 'outside');
    });
    try {
        $b->run(fn () => throw new Exception());
    } catch (Exception) {
        say('caught');
    }
    return 'result';
}));
say('end');
?>
--EXPECT--
start: root
outer: a
inner: b
entered again: a
outside: root
caught: a
string(6) "result"
end: root
