--TEST--
The collector frees cycles through a session, after the last write to it
--EXTENSIONS--
session
--FILE--
<?php

require __DIR__ . '/sessions.inc';
use_sessions();

function collect(string $id, Closure $makeCycle, ?object $handler = null): void
{
    $scope = new Scope();
    $scope->run(function () use ($id, $makeCycle, &$handler) {
        $handler && session_set_save_handler($handler);
        open_session($id, ['n' => 1]);
        $makeCycle(Scope::getCurrent(), $handler);
    });
    $weak = WeakReference::create($scope);
    unset($scope, $handler);
    gc_collect_cycles();
    echo stored($id), $weak->get() ? ', leaked' : '', "\n";
}

class Holder
{
    public function __construct(public Scope $scope, public ?Closure $last = null)
    {
    }

    public function __serialize(): array
    {
        return [];
    }

    public function __destruct()
    {
        $this->last && $this->scope->run($this->last);
    }
}

collect('value', fn($scope) => $_SESSION['held'] = new Holder($scope));
collect('destructor', fn($scope) => $_GET[] = new Holder($scope, fn() => $_SESSION['n'] = 2));
collect('fiber', fn() => ($_GET[] = new Fiber(function () {
    try {
        Fiber::suspend();
    } finally {
        $_SESSION['n'] = 3;
    }
}))->start());
collect('generator', fn() => ($_GET[] = (function () {
    try {
        yield;
    } finally {
        $_SESSION['n'] = 4;
    }
})())->current());
collect('handler', fn($scope, $handler) => $handler->scope = $scope, new class extends SessionHandler {
    public Scope $scope;

    public function write(string $id, string $data): bool
    {
        echo "handler writes\n";
        return parent::write($id, $data);
    }

    public function __destruct()
    {
        echo "handler dies\n";
    }
});
collect('reopened', function ($scope) {
    session_write_close();
    $_GET[] = new Holder($scope, fn() => open_session('reopened', ['held' => new Holder(Scope::getCurrent())]));
});

$scope = new Scope();
$scope->run(fn() => $_SESSION = [Scope::getCurrent()]);
$weak = WeakReference::create($scope);
unset($scope);
gc_collect_cycles();
var_dump($weak->get());
?>
--CLEAN--
<?php

require __DIR__ . '/sessions.inc';
remove_scratch();
?>
--EXPECT--
value holds 'n|i:1;held|O:6:"Holder":0:{}'
destructor holds 'n|i:2;'
fiber holds 'n|i:3;'
generator holds 'n|i:4;'
handler writes
handler dies
handler holds 'n|i:1;'
reopened holds 'held|O:6:"Holder":0:{}n|i:1;'
NULL
