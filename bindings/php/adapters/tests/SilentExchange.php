<?php

namespace Scope\Adapters\Tests;

use React;
use React\EventLoop\Loop;
use Scope;

/** A client that sends nothing and takes anything. It sleeps on the loop. */
final class SilentExchange implements Scope\Exchange
{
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
        React\Async\await(new React\Promise\Promise(fn ($resolve) => Loop::addTimer($seconds, $resolve)));
    }
}
