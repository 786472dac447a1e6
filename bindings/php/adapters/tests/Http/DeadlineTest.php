<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

final class DeadlineTest extends ServerTestCase
{
    #[TestWith([false])]
    #[TestWith([true])]
    public function testASilentRequestIsCancelled(bool $withoutRevolt): void
    {
        $this->startServer(['deadline' => 0.1, 'withoutRevolt' => $withoutRevolt]);
        $this->send('GET /?page=session,whole&wait=600');
        $this->assertSame(500, $this->receive()['status']);
        $this->assertStringContainsString('The request passed its deadline of 0.1 s', $this->errors());
        $this->assertSame([1, 0], [$this->numbers()['timed_out'], $this->waitUntilIdle()['others']]);
    }

    public function testAWaitForASessionIsCancelled(): void
    {
        $this->startServer(['deadline' => 0.1]);
        flock($lock = fopen("$this->folder/sess_abc", 'ce'), LOCK_EX);
        $this->assertSame(500, $this->get('/?page=session,mark&wait=0.001', ['Cookie: PHPSESSID=abc'])['status']);
        $this->assertSame([0, false], [$this->waitUntilIdle()['others'], file_exists("$this->folder/mark")]);
    }

    public function testAStreamThatFallsSilentDoesNotPassForWhole(): void
    {
        $this->startServer(['deadline' => 0.1]);
        $response = $this->get('/?page=whole,flush,wait&for=ever');
        $this->assertSame(['one two', false], [$response['body'], $response['whole']]);
    }

    public function testStreamsSlowReadersAndWorkAfterTheResponseAreLeftAlone(): void
    {
        $this->startServer(['deadline' => 1]);
        $this->assertSame('one two', $this->get('/?page=whole,finish,wait,mark&for=go')['body']);
        $this->send('GET /?page=download&pieces=300');
        $this->assertSame(str_repeat('.', 70), $this->get('/?page=ticks&ticks=70')['body']);
        $this->assertSame(300 << 16, strlen($this->receive()['body']));
        touch("$this->folder/go");
        $this->waitForFile('mark');
        $this->assertSame(0, $this->numbers()['timed_out']);
    }
}
