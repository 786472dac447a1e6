<?php

// How mirror.php waits under Swoole. See on-react.php.

use Swoole\Coroutine;

return new class {
    public function sleep(float $seconds): void
    {
        Coroutine::sleep(max($seconds, 0.001));
    }

    public function spawn(Closure $task): Closure
    {
        $id = Coroutine::create($task);
        return static fn () => Coroutine::exists($id) && Coroutine::join([$id]);
    }

    public function soon(Closure $callback): void
    {
        Swoole\Event::defer($callback);
    }
};
