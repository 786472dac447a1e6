--TEST--
Scope\capture() has an output stack of its own, nests, and is discarded by an exception
--FILE--
<?php

require __DIR__ . '/../../scopes.inc';

ob_start();
echo 'outer ';
$inside = Scope\capture(function () {
    echo json_encode([ob_get_level(), ob_get_status(), ob_get_status(true), ob_list_handlers(), ob_get_contents()]);
    echo json_encode([ob_get_length(), ob_get_clean(), @ob_end_clean(), @ob_end_flush(), @ob_flush(), @ob_clean()]);
    ob_start(fn ($text) => strrev($text), 0, 0);
    echo json_encode([ob_get_level(), ob_get_status()['level'], array_column(ob_get_status(true), 'level')]);
    echo Scope\capture(fn () => print('detsen'));
});
echo ob_get_level(), "\n", $inside, "\n";
ob_end_flush();

report_error(fn () => Scope\capture(function () {
    ob_start(fn () => exit('the handler ran'));
    echo 'lost';
    throw new Exception('thrown');
}));
report_error(fn () => Scope\capture(fn () => ob_start(fn () => throw new Exception('from a handler'))));
var_dump(ob_get_level(), Scope\capture(fn () => null), strlen(Scope\capture(fn () => print(str_repeat('x', 1 << 22)))));
[$a] = scopes('a');
echo strtoupper($a->run(Scope\capture(...), fn () => say('scope')));
Scope\capture(fn () => Scope\capture(fn () => exit("an exit is printed\n")));
?>
--EXPECT--
outer 1
[0,[],[],[],false][false,false,false,false,false,false]nested]]0[,0,1[
Exception: thrown
Exception: from a handler
int(0)
string(0) ""
int(4194304)
SCOPE: A
an exit is printed
