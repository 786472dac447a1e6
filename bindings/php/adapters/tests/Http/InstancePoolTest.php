<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

final class InstancePoolTest extends ServerTestCase
{
    public function testInstancesAreMadeAsLoadNeedsThemAndClosedWhenIdle(): void
    {
        $this->startServer(['pool' => ['idleSeconds' => 1]]);
        $this->assertSame(0, $this->numbers()['instances']);
        $this->assertSame($this->get('/')['x-instance'], $this->get('/')['x-instance']);
        $clients = array_map(fn () => $this->open('GET /?page=wait&for=go'), range(1, 5));
        $this->waitFor(fn () => $this->numbers()['requests'] === 5);
        touch("$this->folder/go");
        $this->assertCount(5, array_unique(array_map(fn ($client) => $this->receive($client)['x-instance'][0], $clients)));
        $this->waitFor(fn () => $this->numbers()['instances'] === 0);
        $this->assertSame([5, '.....'], [$this->numbers()['booted'], file_get_contents("$this->folder/closed")]);
        $this->assertConnectionIsUsable();
    }

    public function testRequestsPastTheSizeQueueInOrderAndThenGet503(): void
    {
        $this->startServer(['pool' => ['size' => 1, 'queue' => 2]]);
        $this->send('GET /?page=wait&for=go');
        $this->waitForFile('at-go');
        $queued = [];
        foreach ([1, 2] as $length) {
            $queued[] = $this->open('GET /?page=state,whole');
            $this->waitFor(fn () => $this->numbers()['queued'] === $length);
        }
        $refused = $this->get('/');
        $this->assertSame([503, ['1'], 1], [$refused['status'], $refused['retry-after'], $this->numbers()['refused']]);
        touch("$this->folder/go");
        $this->assertStringContainsString('"handled":2', $this->receive($queued[0])['body']);
        $this->assertStringContainsString('"handled":3', $this->receive($queued[1])['body']);
        $this->assertSame(1, $this->numbers()['booted']);
    }

    public function testTheWaitInTheQueueIsBounded(): void
    {
        $this->startServer(['pool' => ['size' => 1, 'longestWait' => 0.1]]);
        $this->send('GET /?page=wait&for=ever');
        $this->waitForFile('at-ever');
        $this->assertSame(503, $this->get('/')['status']);
    }

    public function testAPoolCanBeResized(): void
    {
        $this->startServer(['pool' => ['size' => 1]]);
        $clients = [$this->open('GET /?page=wait,resize,wait&for=go&size=3')];
        $this->waitForFile('at-go');
        array_push($clients, $this->open('GET /?page=wait&for=end'), $this->open('GET /?page=wait&for=end'));
        $this->waitFor(fn () => $this->numbers()['queued'] === 2);
        $this->assertFileExists("$this->folder/queued");
        touch("$this->folder/go");
        $this->waitFor(fn () => $this->numbers()['requests'] === 2 && $this->numbers()['queued'] === 0);
        $this->get('/?page=resize&size=1');
        $this->assertSame(2, $this->numbers()['instances']);
        touch("$this->folder/end");
        $this->assertSame([200, 200, 200], array_map(fn ($client) => $this->receive($client)['status'], $clients));
        $this->waitFor(fn () => $this->numbers()['requests'] === 0);
        $this->assertSame([1, 0], [$this->numbers()['instances'], $this->numbers()['spoiled']]);
    }

    #[TestWith(['page=throw'])]
    #[TestWith(['wait=600'])]
    public function testASpoiledInstanceIsThrownAway(string $query): void
    {
        $this->startServer(['pool' => ['size' => 1], 'deadline' => 0.2]);
        $first = $this->get('/')['x-instance'];
        $this->assertSame(500, $this->get("/?$query")['status']);
        $this->assertNotSame($first, $this->get('/')['x-instance']);
        $this->assertSame([1, 1], [$this->numbers()['spoiled'], $this->numbers()['instances']]);
    }

    public function testAClientThatResetsBeforeAShortAnswerCostsNoInstance(): void
    {
        $this->startServer(['pool' => ['size' => 1]]);
        $this->send('GET /?page=whole');
        $this->send('GET /?page=wait,kilobytes,mark&for=go');
        $this->waitForFile('at-go');
        // The first answer is unread, so this resets the connection.
        fclose($this->socket);
        $this->waitFor(fn () => $this->numbers()['connections'] === 1);
        touch("$this->folder/go");
        $this->waitFor(fn () => $this->numbers()['requests'] === 0);
        $this->assertSame([0, true], [$this->numbers()['spoiled'], file_exists("$this->folder/mark")]);
    }

    public function testABootThatThrowsCostsOneRequest(): void
    {
        $this->startServer(['pool' => ['size' => 1]]);
        touch("$this->folder/broken-boot");
        $this->assertSame(500, $this->get('/')['status']);
        $this->assertStringContainsString('The boot is broken', $this->errors());
        unlink("$this->folder/broken-boot");
        $this->assertConnectionIsUsable();
    }

    #[TestWith([200, true])]
    #[TestWith([1000000, false])]
    public function testASlowReaderKeepsItsInstanceOnlyWhileNobodyNeedsIt(int $pieces, bool $isWhole): void
    {
        $this->startServer(['pool' => ['size' => 1], 'clientTimeout' => 600]);
        $this->send("GET /?page=download&pieces=$pieces");
        $this->waitFor(fn () => $this->numbers()['spooled_bytes'] > 0);
        $this->assertSame(1, $this->numbers()['requests']);
        $this->assertSame('one two', $this->get('/?page=whole')['body']);
        $this->assertSame($isWhole, $this->receive()['whole']);
    }

    public function testADrainAnswersTheQueueAndClosesTheInstances(): void
    {
        $this->startServer(['pool' => ['size' => 1]]);
        $this->send('GET /?page=wait,drain&for=go&headers[]=Connection:close');
        $this->waitForFile('at-go');
        $queued = $this->open('GET /?page=whole&wait=0.05');
        $this->waitFor(fn () => $this->numbers()['queued'] === 1);
        touch("$this->folder/go");
        $this->assertSame('one two', $this->receive($queued)['body']);
        $this->assertSame([0, '.'], [$this->exitStatus(), file_get_contents("$this->folder/closed")]);
    }
}
