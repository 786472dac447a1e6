<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

final class CutResponseTest extends ServerTestCase
{
    #[TestWith(['whole,flush,fatal', 200, 'one two', false])]
    #[TestWith(['whole,flush,memory&bytes=1000000000', 200, 'one two', false])]
    #[TestWith(['stream,throw', 200, 'one two', false])]
    #[TestWith(['stream,cancel', 200, 'one two', false])]
    #[TestWith(['apologize,stream,fatal', 200, 'one twosorry', false])]
    #[TestWith(['stream,exit', 200, 'one two', true])]
    #[TestWith(['stream,finish,fatal', 200, 'one two', true])]
    #[TestWith(['apologize,fatal', 500, 'sorry', true])]
    public function testOnlyAStreamThatAStopCutsLacksItsLastChunk(string $page, int $status, string $body, bool $isWhole): void
    {
        $this->startServer();
        $response = $this->get("/?page=$page");
        $this->assertSame([$status, $body, $isWhole], [$response['status'], $response['body'], $response['whole']]);
    }
}
