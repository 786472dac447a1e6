<?php

// Serves the requests in the file that it is given, all at once, and replaces them with the responses.

namespace Differential;

final class SlowClient implements \Scope\Exchange
{
    public array $response = [0, [], ''];

    public function __construct(private string $input)
    {
    }

    public function read(int $length): string
    {
        $this->sleep(0);
        $piece = substr($this->input, 0, mt_rand(1, min($length, 1 + intdiv(strlen($this->input), 2))));
        $this->input = substr($this->input, strlen($piece));
        return $piece;
    }

    public function start(int $status, array $headers): void
    {
        $this->sleep(0);
        $this->response = [$status, $headers, ''];
    }

    public function write(string $bytes): bool
    {
        $this->sleep(0);
        $this->response[2] .= $bytes;
        return true;
    }

    public function sleep(float $seconds): void
    {
        \Fiber::suspend();
    }
}

(function (string $jobs) {
    mt_srand(1);
    $clients = $fibers = [];
    foreach (unserialize(file_get_contents($jobs)) as $name => $request) {
        $client = $clients[$name] = new SlowClient($request['body']);
        $script = static fn () => include $_SERVER['SCRIPT_FILENAME'];
        $fibers[] = new \Fiber(fn () => \Scope\serve($script, $request['server'], $client));
    }
    while ($fibers = array_filter($fibers, fn ($fiber) => !$fiber->isTerminated())) {
        shuffle($fibers);
        array_map(fn ($fiber) => $fiber->isStarted() ? $fiber->resume() : $fiber->start(), $fibers);
    }
    file_put_contents($jobs, serialize(array_map(fn ($client) => $client->response, $clients)));
})(getenv('JOBS'));
