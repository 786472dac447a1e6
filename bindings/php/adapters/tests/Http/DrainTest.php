<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

final class DrainTest extends ServerTestCase
{
    #[TestWith([false])]
    #[TestWith([true])]
    public function testEveryClientGetsItsAnswerAndIsToldToClose(bool $withoutRevolt): void
    {
        $this->startServer(['withoutRevolt' => $withoutRevolt]);
        $silent = $this->socket;
        $this->assertConnectionIsUsable();
        $slowReader = $this->open('GET /?page=download&pieces=300');
        $slowSender = $this->open('PUT /?page=digest', ['Content-Length: 2'], 'a');
        $running = $this->open('GET /?page=wait,whole&for=go');
        $this->waitForFile('at-go');
        $this->connect();
        $this->get('/?page=drain');
        $this->waitForFile('draining');
        $this->send('GET /?page=whole');
        $this->assertSame(['close'], $this->receive()['connection']);
        $this->assertFalse(@stream_socket_client($this->address));
        $this->assertClosed($silent);

        touch("$this->folder/go");
        $this->assertSame(['close'], $this->receive($running)['connection']);
        fwrite($slowSender, 'b');
        $this->assertSame(md5('ab'), $this->receive($slowSender)['body']);
        $this->assertSame(300 << 16, strlen($this->receive($slowReader)['body']));
        unset($slowReader, $slowSender, $running, $this->socket);
        $this->assertSame([0, ''], [$this->exitStatus(), $this->errors()]);
    }

    public function testWorkAfterTheResponseIsWaitedFor(): void
    {
        $this->startServer();
        $this->socket = null;
        $this->assertSame('one two', $this->get('/?page=whole,finish,drain,wait,mark&for=go')['body']);
        $this->waitForFile('draining');
        usleep(200000);
        touch("$this->folder/go");
        $this->assertSame(0, $this->exitStatus());
        $this->assertFileExists("$this->folder/mark");
    }

    public function testWhatIsLeftAtTheLimitIsCancelled(): void
    {
        $this->startServer();
        $stream = $this->socket;
        $this->send('GET /?page=ticks');
        $slowReader = $this->open('GET /?page=download&pieces=1000000&wait=0.001');
        $this->waitFor(fn () => $this->numbers()['spooled_bytes'] > 0);
        $this->assertSame(500, $this->get('/?page=drain,wait&for=ever&seconds=0.2')['status']);
        $this->assertFalse($this->receive($stream)['whole']);
        $this->assertSame(0, $this->exitStatus());
        $this->assertFileExists("$this->folder/ticks-ended");
    }

    #[TestWith([false])]
    #[TestWith([true])]
    public function testARetiringWorkerFinishesItsRequestsAndExits(bool $withoutRevolt): void
    {
        $this->startServer(['withoutRevolt' => $withoutRevolt]);
        $running = $this->socket;
        $this->send('GET /?page=wait,whole&for=go');
        $this->waitForFile('at-go');
        $this->open('GET /?page=fatal');
        $this->assertSame(500, $this->receive()['status']);
        $this->waitForFile('retiring');
        touch("$this->folder/go");
        $this->assertSame('one two', $this->receive($running)['body']);
        unset($running, $this->socket);
        $this->assertSame(255, $this->exitStatus());
    }

    public function testARetiringWorkerRefusesWhatItCannotRun(): void
    {
        $this->startServer();
        $late = $this->open('PUT /?page=digest', ['Content-Length: 2'], 'a');
        $this->assertSame(['close'], $this->get('/?page=fatal')['connection']);
        fwrite($late, 'b');
        $this->assertSame(503, $this->receive($late)['status']);
    }
}
