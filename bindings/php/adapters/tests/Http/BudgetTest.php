<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

/** No client can take the time, the memory, the disk or the descriptors that the others need. */
final class BudgetTest extends ServerTestCase
{
    #[TestWith([''])]
    #[TestWith(["GET / HTTP/1.1\r\nHost"])]
    #[TestWith(["GET / HTTP/1.1\r\nHost: x\r\n\r\n"])]
    #[TestWith(["PUT /?page=digest HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n"])]
    public function testASilentClientIsDropped(string $bytes): void
    {
        $this->startServer(['clientTimeout' => 0.1]);
        fwrite($this->socket, $bytes);
        stream_get_contents($this->socket);
        $this->assertFalse(stream_get_meta_data($this->socket)['timed_out']);
    }

    #[TestWith(['', "\n"])]
    #[TestWith(["GET / HTTP/1.1\r\nHost: ", 'x'])]
    #[TestWith(["PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 9999\r\n\r\n", 'x'])]
    public function testAClientThatDripsIsDropped(string $start, string $drop): void
    {
        $this->startServer(['clientTimeout' => 0.2]);
        fwrite($this->socket, $start);
        for ($drops = 0; $drops < 500 && @fwrite($this->socket, $drop); $drops++) {
            usleep(20000);
        }
        $this->assertLessThan(500, $drops);
    }

    public function testAClientIsNotBlamedForABlockingHandler(): void
    {
        $this->startServer(['clientTimeout' => 1]);
        $patient = $this->socket;
        $this->assertConnectionIsUsable();
        $this->open('GET /?page=block&for=end');
        $this->waitForFile('at-end');
        fwrite($patient, "GET /?page=whole HTTP/1.1\r\nHost: x\r\n\r\n");
        usleep(1100000);
        touch("$this->folder/end");
        $this->assertSame('one two', $this->receive($patient)['body']);
    }

    public function testAClientThatStopsReadingIsDropped(): void
    {
        $this->startServer(['clientTimeout' => 0.5]);
        $this->send('GET /?page=download&pieces=1000000&wait=0.001');
        $this->receive(hasBody: false);
        $this->assertSame(1, $this->waitUntilIdle()['aborted']);
    }

    public function testOneResponseMayUseHalfOfTheSpool(): void
    {
        $this->startServer(['maxSpoolBytes' => 8 << 20]);
        $this->send('GET /?page=download&pieces=1000000');
        $this->waitFor(fn () => str_contains($this->errors(), 'its client is more than 4194304 bytes behind'));
        $this->assertFalse($this->receive()['whole']);
        $this->assertSame([1, 0], [$this->waitUntilIdle()['aborted'], $this->numbers()['spooled_bytes']]);
    }

    public function testStalledBodiesGiveWayWhenTheSpoolIsFull(): void
    {
        $this->startServer(['maxSpoolBytes' => 4 << 20]);
        for ($stalled = []; count($stalled) < 4;) {
            $stalled[] = $this->open('PUT /', ['Content-Length: 2000000'], str_repeat('x', 1 << 20));
        }
        $this->waitFor(fn () => $this->numbers()['spooled_bytes'] > 3 << 20);
        $this->open('PUT /?page=digest', ['Content-Length: 900000'], $body = random_bytes(900000));
        $this->assertSame(md5($body), $this->receive()['body']);
        $this->assertStringContainsString('the spool is full', $this->errors());
    }

    public function testABodyThatTheSpoolCannotTakeIsRefused(): void
    {
        $this->startServer([], ['sys_temp_dir' => "$this->folder/missing"]);
        $this->send('PUT /?page=digest', ['Content-Length: 900000'], random_bytes(900000));
        $this->assertSame(503, $this->receive()['status']);
        $this->assertStringContainsString("$this->folder/missing", $this->errors());
    }

    public function testLargeFormsTakeTurnsInMemory(): void
    {
        $this->startServer([], ['memory_limit' => '32M']);
        $form = 'a=' . str_repeat('x', 1 << 20);
        $headers = ['Content-Type: application/x-www-form-urlencoded', 'Content-Length: ' . strlen($form)];
        $clients = array_map(fn () => $this->open('POST /?page=wait,whole&for=go', $headers, $form), range(1, 40));
        $this->waitFor(fn () => $this->numbers()['queued'] === 37);
        $this->assertSame('one two', $this->get('/?page=whole')['body']);
        touch("$this->folder/go");
        $this->assertSame(['one two'], array_unique(array_map(fn ($client) => $this->receive($client)['body'], $clients)));
    }

    public function testRequestsWaitWhileMemoryIsShort(): void
    {
        $this->startServer([], ['memory_limit' => '32M']);
        $query = implode('&', array_map(fn ($name) => "a$name" . str_repeat('[]', 60), range(1, 100)));
        $clients = array_map(fn () => $this->open("GET /?page=wait,whole&for=go&$query"), range(1, 60));
        $this->waitFor(fn () => $this->numbers()['queued'] > 0);
        touch("$this->folder/go");
        $this->assertSame([200], array_unique(array_map(fn ($client) => $this->receive($client)['status'], $clients)));
    }

    public function testAClientThatAsksAndNeverReadsIsHeldBack(): void
    {
        $this->startServer();
        fwrite($this->socket, str_repeat("GET /?page=download&pieces=16 HTTP/1.1\r\nHost: x\r\n\r\n", 200));
        $this->waitFor(fn () => $this->numbers()['spooled_bytes'] > 0);
        $this->assertLessThan(50, json_decode($this->get('/?page=state')['body'])->handled);
        $this->assertLessThan(2 << 20, $this->numbers()['spooled_bytes']);
    }

    public function testClientsPastTheLimitWaitTheirTurn(): void
    {
        $this->startServer(['connections' => 1]);
        $this->send('GET /?page=wait,state&for=second');
        $first = $this->socket;
        $this->waitForFile('at-second');
        $this->open('GET /?page=whole');
        usleep(50000);
        touch("$this->folder/second");
        $this->assertSame(1, $this->receiveJson($first)['handled']);
        fclose($first);
        $this->assertSame('one two', $this->receive()['body']);
    }

    public function testIdleConnectionsGiveWayAndLeaveDescriptorsForRequests(): void
    {
        $this->startServer(['descriptors' => 48, 'clientTimeout' => 600]);
        $idle = array_map(fn () => $this->connect(), range(1, 20));
        $this->assertSame('one two', $this->get('/?page=session,whole')['body']);
        $this->assertClosed($idle[0]);
        $this->assertSame('', $this->errors());
    }

    public function testABusyClientIsToldToCloseWhileOthersWait(): void
    {
        $this->startServer(['connections' => 1]);
        $busy = $this->socket;
        $this->assertConnectionIsUsable();
        $waiting = $this->open('GET /?page=whole');
        $this->socket = $busy;
        $this->waitFor(function () {
            $this->send('GET /?page=whole&wait=0.2');
            return isset($this->receive()['connection']);
        });
        fclose($busy);
        $this->assertSame('one two', $this->receive($waiting)['body']);
    }

    public function testMoreClientsThanSelectCanWatchDoNotStopTheServer(): void
    {
        $this->startServer(['connections' => 5000]);
        $first = $this->socket;
        $this->send('GET /?page=wait,whole&for=crowd');
        $crowd = array_map(fn () => $this->connect(), range(1, 1100));
        $this->socket = array_pop($crowd);
        $this->assertConnectionIsUsable();
        touch("$this->folder/crowd");
        $this->assertSame('one two', $this->receive($first)['body']);
    }
}
