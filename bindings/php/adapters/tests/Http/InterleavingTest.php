<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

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
        $pieces = array_map(fn ($piece) => str_repeat(chr($piece % 256), 1 << 16), range(0, 399));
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

    #[TestWith(['whole'])]
    #[TestWith(['kilobytes'])]
    public function testFlushSendsAtOnceAndInterruptsNothing(string $page): void
    {
        $this->send("GET /?page=$page,flush,block&for=go");
        $this->assertSame(['chunked'], $this->receive(hasBody: false)['transfer-encoding']);
        $other = $this->open('GET /?page=state');
        usleep(50000);
        touch("$this->folder/go");
        $this->assertSame(0, $this->receiveJson($other)['overlaps']);
    }

    public function testFinishingSendsAWholeResponseAndInterruptsNothing(): void
    {
        $this->send('GET /?page=whole,finish,block,whole&for=go');
        $this->send('GET /?page=state');
        $response = $this->receive();
        $this->assertSame([['7'], 'one two'], [$response['content-length'], $response['body']]);
        touch("$this->folder/go");
        $this->assertSame(0, $this->receiveJson()['overlaps']);
    }

    #[TestWith([''])]
    #[TestWith(['&blocking'])]
    #[TestWith(['&blocking&headers[]=Connection:close'])]
    public function testHeadOnAnEndlessStreamEndsWhenItsClientGoes(string $query): void
    {
        $this->send("HEAD /?page=ticks$query");
        $this->assertSame(200, $this->receive(hasBody: false)['status']);
        usleep(200000);
        $this->assertFileDoesNotExist("$this->folder/ticks-ended");
        fclose($this->socket);
        $this->waitForFile('ticks-ended');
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
