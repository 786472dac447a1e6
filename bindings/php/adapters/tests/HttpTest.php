<?php

namespace Scope\Adapters\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;

/** Speaks to the server over a bare socket, to send what client libraries would tidy up. */
final class HttpTest extends TestCase
{
    private $process;
    private string $address;
    private $socket;

    protected function setUp(): void
    {
        $this->startServer();
    }

    protected function tearDown(): void
    {
        proc_terminate($this->process);
        proc_close($this->process);
    }

    public function testHeadersAsPeopleSendThem(): void
    {
        $this->send('GET /a/b?x[]=1&y=a+b%20c', [
            'cookie: a=1', 'COOKIE:b=2; c=3', 'Accept: a', "aCCept: \t b ", 'X-Empty:', '7: seven',
            'X_User: forged', 'X-User: real', 'X.User: forged', 'Content_Length: 9', 'pRoxy: 127.0.0.1:1',
            'Authorization: Basic ' . base64_encode('ada:secret'),
        ]);
        $seen = json_decode($this->receive()['body'], true);
        $this->assertSame(['a' => '1', 'b' => '2', 'c' => '3'], $seen['cookie']);
        $this->assertSame(['x' => ['1'], 'y' => 'a b c'], $seen['get']);
        $expected = [
            'HTTP_ACCEPT' => 'a, b', 'HTTP_X_EMPTY' => '', 'HTTP_7' => 'seven', 'HTTP_X_USER' => 'real',
            'PHP_AUTH_USER' => 'ada', 'REMOTE_ADDR' => '127.0.0.1', 'SCRIPT_NAME' => '/index.php',
        ];
        $absent = ['HTTP_PROXY' => 0, 'CONTENT_LENGTH' => 0, 'HTTP_CONTENT_LENGTH' => 0];
        $this->assertEquals($expected, array_intersect_key($seen['server'], $expected + $absent));
    }

    public function testAnAbsoluteTarget(): void
    {
        $this->send('GET http://site.test:81/a?b=c');
        $server = json_decode($this->receive()['body'], true)['server'];
        $this->assertSame(['/a?b=c', 'site.test:81'], [$server['REQUEST_URI'], $server['HTTP_HOST']]);
    }

    public function testAChunkedFormAfterAContinue(): void
    {
        $type = 'content-type: Application/X-WWW-Form-Urlencoded; charset=UTF-8';
        $this->send('POST /', [$type, 'transfer-encoding: Chunked', 'Expect: 100-continue']);
        $this->assertSame(100, $this->receive(hasBody: false)['status']);
        fwrite($this->socket, "3;note\r\na=1\r\nA\r\n&b=2345678\r\n0\r\nTrailer: x\r\n\r\n");
        $this->assertSame(['a' => '1', 'b' => '2345678'], json_decode($this->receive()['body'], true)['post']);
    }

    public function testRepeatedResponseHeadersKeepTheirLinesAndOrder(): void
    {
        $headers = ['Set-Cookie: a=1', 'set-cookie:b=2', 'Set-Cookie: c=3', 'Transfer-Encoding: gzip'];
        $this->send('GET /?' . http_build_query(['page' => 'whole', 'headers' => $headers]));
        $response = $this->receive();
        $this->assertSame([['a=1', 'b=2', 'c=3'], ['7']], [$response['set-cookie'], $response['content-length']]);
        $this->assertArrayNotHasKey('transfer-encoding', $response);
    }

    #[TestWith(['HEAD', 200])]
    #[TestWith(['GET', 204])]
    #[TestWith(['GET', 304])]
    public function testResponsesWithoutABodyLeaveTheConnectionUsable(string $method, int $status): void
    {
        foreach (['whole', 'stream'] as $page) {
            $this->send("$method /?page=$page&status=$status");
            $response = $this->receive(hasBody: false);
            $this->assertSame($status, $response['status']);
            // A length is optional, but it must be the one that a plain GET gives.
            $this->assertSame(['7'], $response['content-length'] ?? ['7']);
            $this->assertConnectionIsUsable();
        }
    }

    public function testAStreamIsChunkedOrEndsWithTheConnection(): void
    {
        $this->send('GET /?page=stream');
        $response = $this->receive();
        $this->assertSame([['chunked'], 'one two'], [$response['transfer-encoding'], $response['body']]);
        fwrite($this->socket, "GET /?page=stream HTTP/1.0\r\n\r\n");
        $this->assertStringEndsWith("\r\n\r\none two", stream_get_contents($this->socket));
    }

    public function testAStreamIsHeldToItsDeclaredLength(): void
    {
        $this->send('GET /?page=stream&headers[]=Content-Length:5');
        $this->assertSame('one t', $this->receive()['body']);
        $this->assertConnectionIsUsable();
        $this->send('GET /?page=stream&headers[]=Content-Length:50');
        $this->assertSame('one two', $this->receive()['body']);
        $this->assertTrue(feof($this->socket));
    }

    public function testTheNextRequestIsAnsweredWhileAScriptGoesOnPastItsDeclaredLength(): void
    {
        $this->send('GET /?page=linger&headers[]=content-length:4');
        $this->assertSame('done', $this->receive()['body']);
        $this->send('GET /?page=state');
        $this->assertSame(1, json_decode($this->receive()['body'], true)['others']);
        $this->assertConnectionIsUsable();
        $this->waitUntilIdle();
        $this->assertConnectionIsUsable();
    }

    public function testBareLineFeedsAreRefusedByName(): void
    {
        fwrite($this->socket, "GET / HTTP/1.1\nHost: x\n\n");
        $this->assertMatchesRegularExpression('~^HTTP/1.1 400 .*CRLF~s', stream_get_contents($this->socket));
    }

    #[TestWith(['whole'])]
    #[TestWith(['stream'])]
    public function testAnUnreadBodyIsNotTakenForTheNextRequest(string $page): void
    {
        $body = str_repeat("GET /?status=404 HTTP/1.1\r\nHost: x\r\n\r\n", 20000);
        $this->send("PUT /?page=$page", ['Content-Length: ' . strlen($body)], $body);
        $this->assertSame('one two', $this->receive()['body']);
        $this->assertConnectionIsUsable();
    }

    #[TestWith([413, 'Content-Length: 67108865', ''])]
    #[TestWith([400, 'Content-Length: -1', ''])]
    #[TestWith([400, 'Transfer-Encoding: chunked', "3\r\na=1\r\nnonsense\r\n"])]
    public function testABrokenBodyIsRefusedBeforeTheHandlerRuns(int $status, string $header, string $body): void
    {
        $this->send('POST /', ['Content-Type: application/x-www-form-urlencoded', $header], $body);
        $this->assertSame($status, $this->receive()['status']);
        $this->assertSame(0, $this->waitUntilIdle()['handled']);
    }

    public function testAChunkedBodyPastTheLimitIsRefused(): void
    {
        $this->send('PUT /?page=digest', ['Transfer-Encoding: chunked'], "4000001\r\n" . str_repeat('x', 0x4000001));
        $this->assertSame(413, $this->receive()['status']);
    }

    public function testHalfAFormNeverReachesTheHandler(): void
    {
        $this->send('POST /', ['Content-Type: application/x-www-form-urlencoded', 'Content-Length: 9'], 'sum=10');
        stream_socket_shutdown($this->socket, STREAM_SHUT_WR);
        stream_get_contents($this->socket);
        $this->assertSame(0, $this->waitUntilIdle()['handled']);
    }

    public function testLargeBodiesPassInBoundedMemory(): void
    {
        $body = str_repeat(random_bytes(1021), 32 << 10);
        $this->send('PUT /?page=digest', ['Content-Length: ' . strlen($body)], $body);
        $this->assertSame(md5($body), $this->receive()['body']);
        $this->send('GET /?page=download&pieces=512');
        $this->assertSame(32 << 20, strlen($this->receive()['body']));
        $this->assertLessThan(8 << 20, $this->waitUntilIdle()['peak']);
    }

    public function testStreamsLeaveNothingOnAKeptConnection(): void
    {
        $peaks = [];
        foreach ([20, 300] as $count) {
            for (; $count > 0; $count--) {
                $this->send('GET /?page=stream');
                $this->receive();
            }
            $peaks[] = $this->waitUntilIdle()['peak'];
        }
        $this->assertLessThan($peaks[0] + 200_000, $peaks[1]);
    }

    public function testALoopCallbackCanWriteMoreThanTheBuffersHold(): void
    {
        $this->send('GET /?page=callback');
        $this->assertSame(1 << 20, strlen($this->receive()['body']));
    }

    public function testAClientThatLeavesEndsItsRequest(): void
    {
        $this->send('GET /?page=download&pieces=1000000');
        $this->receive(hasBody: false);
        fclose($this->socket);
        $this->assertSame(1, $this->waitUntilIdle()['aborted']);
    }

    #[TestWith([''])]
    #[TestWith(["GET / HTTP/1.1\r\nHost"])]
    #[TestWith(["GET / HTTP/1.1\r\nHost: x\r\n\r\n"])]
    #[TestWith(["PUT /?page=digest HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n"])]
    public function testASilentClientIsDropped(string $bytes): void
    {
        $this->startServer(timeout: 0.1);
        fwrite($this->socket, $bytes);
        stream_get_contents($this->socket);
        $this->assertFalse(stream_get_meta_data($this->socket)['timed_out']);
    }

    public function testAClientThatStopsReadingIsDropped(): void
    {
        $this->startServer(timeout: 1);
        $this->send('GET /?page=download&pieces=1000000');
        $this->receive(hasBody: false);
        $this->assertSame(1, $this->waitUntilIdle()['aborted']);
    }

    public function testClientsPastTheLimitWaitTheirTurn(): void
    {
        $this->startServer(connections: 1);
        $first = $this->socket;
        $this->connect();
        $this->send('GET /?page=whole');
        [$second, $this->socket] = [$this->socket, $first];
        $this->send('GET /?page=stream');
        $this->receive();
        $this->send('GET /?page=state');
        $this->assertSame(1, json_decode($this->receive()['body'], true)['handled']);
        fclose($first);
        $this->socket = $second;
        $this->assertSame('one two', $this->receive()['body']);
    }

    public function testMoreClientsThanSelectCanWatchDoNotStopTheServer(): void
    {
        $this->startServer(connections: 5000);
        $first = $this->socket;
        $crowd = array_map(fn () => $this->connect(), range(1, 1100));
        $this->socket = $first;
        $this->assertConnectionIsUsable();
        $this->socket = array_pop($crowd);
        $crowd = [];
        $this->assertConnectionIsUsable();
    }

    private function startServer(float $timeout = 30, int $connections = 10): void
    {
        if ($this->process !== null) {
            fclose($this->socket);
            $this->tearDown();
        }
        $command = [PHP_BINARY, '-d', 'output_buffering=0', __DIR__ . '/http-server.php', $timeout, $connections];
        $this->process = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes);
        $this->address = trim(fgets($pipes[1]));
        $this->connect();
    }

    private function connect()
    {
        $this->socket = stream_socket_client($this->address);
        stream_set_timeout($this->socket, 20);
        return $this->socket;
    }

    private function send(string $line, array $headers = [], string $body = ''): void
    {
        fwrite($this->socket, implode("\r\n", ["$line HTTP/1.1", 'Host: example.test', ...$headers, '', $body]));
    }

    private function receive(bool $hasBody = true): array
    {
        $this->assertSame(1, preg_match('~^HTTP/1.1 (\d+)~', $line = fgets($this->socket), $match), $line);
        $response = ['status' => (int) $match[1], 'body' => ''];
        while (($line = rtrim(fgets($this->socket))) !== '') {
            [$name, $value] = explode(': ', $line, 2);
            $response[strtolower($name)][] = $value;
        }
        if ($hasBody && isset($response['content-length'])) {
            $response['body'] = stream_get_contents($this->socket, $response['content-length'][0]);
        } elseif ($hasBody) {
            do {
                $size = hexdec(rtrim(fgets($this->socket)));
                $response['body'] .= substr(stream_get_contents($this->socket, $size + 2), 0, $size);
            } while ($size > 0);
        }
        return $response;
    }

    private function assertConnectionIsUsable(): void
    {
        $this->send('GET /?page=whole');
        $response = $this->receive();
        $this->assertSame([200, 'one two'], [$response['status'], $response['body']]);
    }

    private function waitUntilIdle(): array
    {
        for ($deadline = time() + 20; time() < $deadline; usleep(5000)) {
            $kept = $this->socket;
            $this->connect();
            $this->send('GET /?page=state');
            $state = json_decode($this->receive()['body'], true);
            $this->socket = $kept;
            if ($state['others'] === 0) {
                return $state;
            }
        }
        $this->fail('A request is still running');
    }
}
