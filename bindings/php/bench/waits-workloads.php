<?php

// The workloads of ./waits. Arguments: a workload, how many requests, and how many operations in all.
// The loop is the smallest that the interface allows, so a real one adds its own turn.

declare(strict_types=1);

[, $workload, $requests, $count] = $argv ?? [];
[$requests, $count] = [(int) $requests, (int) $count];

$exchange = new class implements Scope\Exchange {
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

/** @return array{resource, resource} */
function pair(): array
{
    $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0) ?: exit(2);
    return [$pair[0], $pair[1]];
}

$isWatching = false;
$poller = Scope\enable_waits(function (bool $watch) use (&$isWatching): void {
    $isWatching = $watch;
});
$peers = [];
$each = intdiv($count, $requests);
$handlers = [
    'no_io' => function () use ($count): void {
        $file = fopen(__FILE__, 'r') ?: exit(2);
        for ($i = 0; $i < $count; $i++) {
            fflush($file);
        }
    },
    'ready' => function () use ($count): void {
        [$near, $far] = pair();
        for ($i = 0; $i < $count; $i++) {
            fwrite($far, 'x');
            fread($near, 1);
        }
    },
    'wait' => function () use ($each, &$peers): void {
        [$near, $peers[]] = pair();
        for ($i = 0; $i < $each; $i++) {
            fread($near, 1);
        }
    },
    'switch' => function () use ($each): void {
        for ($i = 0; $i < $each; $i++) {
            Fiber::suspend();
        }
    },
    'sleep' => function () use ($each): void {
        for ($i = 0; $i < $each; $i++) {
            usleep(0);
        }
    },
];

// A process that has made no instance has no guards.
$name = str_replace('_unguarded', '', $workload);
$fibers = [];
$start = hrtime(true);
for ($i = $requests; $i > 0; $i--) {
    $handler = $name === 'ready' && $i > 1 ? fn (): string|false => fread(($pair = pair())[0], 1) : $handlers[$name];
    $fibers[] = $fiber = new Fiber(Scope\serve(...));
    $fiber->start($handler, [], $exchange, $name === $workload ? new Scope\Instance() : null);
}
for ($i = 0; $name === 'switch' && $i < $each; $i++) {
    foreach ($fibers as $fiber) {
        $fiber->resume();
    }
}
while ($isWatching && $name !== 'ready') {
    foreach ($peers as $peer) {
        @fwrite($peer, 'x');
    }
    do {
        [$read, $none] = [[$poller], null];
        $isReadable = stream_select($read, $none, $none, 0);
        Scope\resume_waits();
    } while ($isReadable && $requests > 256 && $name === 'wait');
}
echo hrtime(true) - $start;
