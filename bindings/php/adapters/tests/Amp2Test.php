<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\TestCase;

final class Amp2Test extends TestCase
{
    public function testCoroutinesKeepTheirScopeWithNoAdapter(): void
    {
        $output = shell_exec(escapeshellarg(PHP_BINARY) . ' ' . escapeshellarg(__DIR__ . '/amp2/coroutines.php'));
        $seen = [];
        foreach (['a', 'b', 'c'] as $name) {
            $seen[$name] = array_fill_keys(['timer', 'call', 'yield from', 'failure from another scope'], $name);
        }
        $this->assertSame(['seen' => $seen, 'scopes left' => 0], json_decode($output, true), $output);
    }
}
