--TEST--
Sessions that are open at shutdown are written after the last change to them
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

$scopes = <<<'CODE'
    class Late
    {
        public function __construct(public Scope $scope) {}
        public function __destruct() { $this->scope->run(fn() => $_SESSION['destructor'] = 1); }
    }
    $scope = scope_with_session('id', ['n' => 1]);
    $fiber = $scope->run(fn() => new Fiber(function () {
        try { Fiber::suspend(); } finally { $_SESSION['finally'] = 1; }
    }));
    $fiber->start();
    $late = new Late($scope);
    $keep = [$fiber, $late];
    register_shutdown_function($scope->bind(fn() => $_SESSION['function'] = 1));
    CODE;
$setups = [
    'files' => '',
    'handler' => 'session_set_save_handler(new SessionTests\HookedFiles());',
    'handler, no shutdown function' => 'session_set_save_handler(new SessionTests\HookedFiles(), false);',
];
foreach ($setups as $name => $setup) {
    foreach (['', 'exit;', '$scope->run(fn() => exit);'] as $ending) {
        echo run_process("$setup $scopes $ending");
        $data = file_get_contents(scratch() . '/sess_id');
        unlink(scratch() . '/sess_id');
        echo "$name: ", implode(' ', array_filter(['n', 'function', 'finally', 'destructor'], fn($key) => str_contains($data, "$key|"))), "\n";
    }
}
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
files: n function finally destructor
files: n function finally destructor
files: n function finally destructor
handler: n function finally destructor
handler: n function finally destructor
handler: n function finally destructor
handler, no shutdown function: n function finally destructor
handler, no shutdown function: n function finally destructor
handler, no shutdown function: n function finally destructor
