<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\TestCase;
use Scope\Adapters\Http\Spool;
use Scope\Adapters\Http\SpoolStore;

final class SpoolTest extends TestCase
{
    public function testSpoolsThatShareAFileEachGiveBackTheirOwnBytes(): void
    {
        $random = new \Random\Randomizer(new \Random\Engine\Xoshiro256StarStar(16));
        $store = new SpoolStore(1 << 30, fn () => false);
        $spools = array_map(fn () => new Spool($store), range(0, 4));
        $models = array_fill(0, 5, '');
        for ($step = 0; $step < 3000; $step++) {
            $index = $random->getInt(0, 4);
            [$spool, $size] = [$spools[$index], (1 << $random->getInt(1, 18)) + $random->getInt(-1, 1)];
            if ($random->getInt(0, 3) === 0) {
                $spool->append($bytes = $random->getBytes($size));
                $models[$index] .= $bytes;
            } elseif ($random->getInt(0, 200) === 0) {
                [$spools[$index], $models[$index]] = [$spool = new Spool($store), ''];
            } else {
                $bytes = $spool->peek($size);
                $this->assertTrue(str_starts_with($models[$index], $bytes) && strlen($bytes) <= $size);
                $this->assertSame($models[$index] === '', $bytes === '');
                $spool->skip($taken = $random->getInt(0, 1) ? strlen($bytes) : intdiv(strlen($bytes), 2));
                $models[$index] = substr($models[$index], $taken);
            }
            $this->assertSame(strlen($models[$index]), $spool->size());
        }
        $this->assertGreaterThan(0, $store->usedBytes());
        unset($spools, $spool);
        $this->assertSame(0, $store->usedBytes());
    }
}
