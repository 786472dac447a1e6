<?php

// How mirror.php waits under the example server.

use React\EventLoop\Loop;

return new class {
    public function sleep(float $seconds): void
    {
        Example\Host::sleep($seconds);
    }

    /** Returns a closure that waits for the task's end. */
    public function spawn(Closure $task): Closure
    {
        $promise = React\Async\async($task)();
        return static fn () => React\Async\await($promise);
    }

    public function soon(Closure $callback): void
    {
        Loop::addTimer(0, $callback);
    }
};
