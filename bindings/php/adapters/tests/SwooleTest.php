<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;

/** The adapters for libraries in Swoole's coroutines. SWOOLE_SO names a build of Swoole. */
final class SwooleTest extends TestCase
{
    #[TestWith(['scopes'])]
    #[TestWith(['requests'])]
    #[TestWith(['instances'])]
    public function testCoroutinesKeepTheirOwnSpansAndRenders(string $place): void
    {
        getenv('SWOOLE_SO') || $this->markTestSkipped('It needs a build of Swoole in $SWOOLE_SO');
        $command = [PHP_BINARY, '-d', 'extension=' . getenv('SWOOLE_SO'), __DIR__ . '/in-coroutines.php', $place];
        exec(implode(' ', array_map(escapeshellarg(...), $command)) . ' 2>&1', $lines);
        sort($lines);
        $expected = [];
        foreach (['a', 'b'] as $r) {
            foreach (["{$r}x", "{$r}y"] as $c) {
                array_push($expected, "blade $c $c", "twig $c", "$r > $c", "$c > $c-inner", "$c > $c-query");
                $place === 'scopes' || $expected[] = "$c > $c-timer";
            }
            array_push($expected, " > $r", "$r > $r-sibling");
        }
        sort($expected);
        $this->assertSame(array_map(rtrim(...), $expected), $lines);
    }
}
