--TEST--
After a jump the worker takes no new request, and ends by itself if the server never asked
--FILE--
<?php
require __DIR__ . '/../../child.inc';

$prelude = 'require "' . __DIR__ . '/../server.inc";
    $fail = fn () => serve(fn () => eval("function serve() {}"));
    $again = fn () => report_error(fn () => serve(fn () => 1));';
$cases = [
    'Scope\on_retire(fn ($reason) => say($reason)); $fail(); $again(); Scope\on_retire(fn () => say("late"));',
    'var_dump(Scope\is_retiring()); $fail(); var_dump(Scope\is_retiring()); $again();',
    '$waiting = begin(Fiber::suspend(...)); $fail(); $again(); finish($waiting); (new Fiber($again))->start(); echo "not ended";',
];
foreach ($cases as $case) {
    echo php([...with_scope(), 'display_errors=0'], ['-r', "$prelude $case"], UNCHECKED_MEMORY), "\n";
}
?>
--EXPECTF--
PHP Fatal error:  Cannot redeclare %s
a fatal error left the engine in an unknown state: root
Error: Scope\serve() takes no more requests: this worker is retiring because a fatal error left the engine in an unknown state
late: root

bool(false)
PHP Fatal error:  Cannot redeclare %s
bool(true)
Error: Scope\serve() takes no more requests: %s

PHP Fatal error:  Cannot redeclare %s
Error: Scope\serve() takes no more requests: %s
Scope\serve() ends this worker because a fatal error left the engine in an unknown state
exit status 255
