<?php

namespace Scope\Adapters\Tests\Http;

/** When a handler is suspended without asking, and when its output leaves. */
final class InterleavingTest extends ServerTestCase
{
    protected function setUp(): void
    {
        parent::setUp();
        $this->startServer();
    }

    public function testAHandlerStartsOnlyWhenItsBodyIsIn(): void
    {
        $this->send('PUT /?page=digest', ['Content-Length: 4'], 'ab');
        $this->assertSame(0, json_decode($this->get('/?page=state')['body'])->handled);
        fwrite($this->socket, 'cd');
        $this->assertSame(md5('abcd'), $this->receive()['body']);
    }

    public function testASlowReaderInterruptsNoHandlerThatNeverWaits(): void
    {
        $this->send('GET /?page=download,flush,mark&pieces=400');
        $this->waitForFile('mark');
        $state = json_decode($this->get('/?page=state')['body']);
        $this->assertSame([0, 400, 1], [$state->overlaps, $state->pieces, $state->others]);
        $this->assertLessThan(8 << 20, $state->peak);
        $pieces = array_map(fn ($piece) => str_repeat(chr($piece), 1 << 16), range(0, 399));
        $this->assertSame(md5(implode($pieces)), md5($this->receive()['body']));
        $this->assertSame(0, $this->numbers()['spooled_bytes']);
    }

    public function testOutputWaitsForASlowReaderOnceAHandlerHasWaited(): void
    {
        $this->get('/?page=whole&wait=0.001');
        $this->send('GET /?page=download&pieces=1000');
        $this->waitFor(fn () => $this->numbers()['spooled_bytes'] > 0);
        $this->assertLessThan(500, json_decode($this->get('/?page=state')['body'])->pieces);
        $this->assertLessThan(1 << 20, $this->numbers()['spooled_bytes']);
        $this->assertSame(1000 << 16, strlen($this->receive()['body']));
    }

    public function testAnotherWorkersSessionLockBlocksAHandlerThatNeverWaits(): void
    {
        $lock = $this->lockSessionAndAskForIt();
        $other = $this->open('GET /?page=state');
        usleep(100000);
        fclose($lock);
        $this->assertSame(0, $this->receiveJson($other)['overlaps']);
    }

    public function testASessionLockSuspendsOnceAHandlerHasWaited(): void
    {
        $this->get('/?page=whole&wait=0.001');
        $lock = $this->lockSessionAndAskForIt();
        $this->assertSame(1, json_decode($this->get('/?page=state')['body'])->overlaps);
        fclose($lock);
        $this->assertSame('one two', $this->receive()['body']);
    }

    public function testAFinishedResponseLeavesBeforeTheNextHandlerBlocks(): void
    {
        $first = $this->socket;
        $second = $this->connect();
        $this->assertConnectionIsUsable();
        $this->open('GET /?page=block&for=start');
        $this->waitForFile('at-start');
        fwrite($first, "GET /?page=whole HTTP/1.1\r\nHost: x\r\n\r\n");
        fwrite($second, "GET /?page=block&for=ever HTTP/1.1\r\nHost: x\r\n\r\n");
        touch("$this->folder/start");
        $this->assertSame('one two', $this->receive($first)['body']);
    }

    private function lockSessionAndAskForIt()
    {
        $lock = fopen("$this->folder/sess_abc", 'ce');
        flock($lock, LOCK_EX);
        $this->send('GET /?page=session,whole', ['Cookie: PHPSESSID=abc']);
        $this->waitForFile('at-session');
        return $lock;
    }
}
