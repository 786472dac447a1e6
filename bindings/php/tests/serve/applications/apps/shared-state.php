<?php

// Returns the scope of a request that never ends. Scope\serve() refuses to run with one of the
// scope.* settings off, so the load's control switches isolation off by sharing this scope.

$nobody = new class implements Scope\Exchange {
    public static Fiber $request;

    public function read(int $length): string
    {
        return '';
    }

    public function start(int $status, array $headers): void
    {
    }

    public function write(string $bytes): bool
    {
        return true;
    }

    public function sleep(float $seconds): void
    {
    }
};
$nobody::$request = new Fiber(Scope\serve(...));

return $nobody::$request->start(
    static fn () => Fiber::suspend(Scope::getCurrent()),
    ['REQUEST_METHOD' => 'GET'],
    $nobody,
);
