<?php

// Named scopes, for tests to print which one is current.

function scope_names(): WeakMap
{
    static $names = new WeakMap();
    return $names;
}

function scopes(string ...$names): array
{
    return array_map(function ($name) {
        scope_names()[$scope = new Scope()] = $name;
        return $scope;
    }, $names);
}

function name_of(Scope $scope): string
{
    return $scope === Scope::getRootScope() ? 'root' : scope_names()[$scope] ?? 'unnamed';
}

function say(string $event): void
{
    echo $event, ': ', name_of(Scope::getCurrent()), "\n";
}

// An object that says in which scope it dies.
function witness(string $name): object
{
    return new class ($name) {
        public $held;

        public function __construct(private string $name)
        {
        }

        public function __destruct()
        {
            say("$this->name dies");
        }
    };
}

function report_error(callable $action): void
{
    try {
        $action();
        echo "no error\n";
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}

// Resumes the fibers in turn until all have ended.
function finish(Fiber ...$fibers): void
{
    while ($fibers = array_filter($fibers, fn($fiber) => !$fiber->isTerminated())) {
        foreach ($fibers as $fiber) {
            $fiber->isSuspended() && $fiber->resume();
        }
    }
}
