<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\Attributes\TestWith;

/** What goes over a connection. */
final class WireTest extends ServerTestCase
{
    protected function setUp(): void
    {
        parent::setUp();
        $this->startServer();
    }

    public function testHeadersAsPeopleSendThem(): void
    {
        $this->send('GET /a/b?x[]=1&y=a+b%20c', [
            'cookie: a=1', 'COOKIE:b=2; c=3', 'Accept: a', "aCCept: \t b ", 'Accept: c', 'X-Empty:', '7: seven',
            'X_User: forged', 'X-User: real', 'X.User: forged', 'Content_Length: 9', 'pRoxy: 127.0.0.1:1',
            'Authorization: Basic ' . base64_encode('ada:secret'),
        ]);
        $seen = json_decode($this->receive()['body'], true);
        $this->assertSame(['a' => '1', 'b' => '2', 'c' => '3'], $seen['cookie']);
        $this->assertSame(['x' => ['1'], 'y' => 'a b c'], $seen['get']);
        $expected = [
            'HTTP_ACCEPT' => 'a, b, c', 'HTTP_X_EMPTY' => '', 'HTTP_7' => 'seven', 'HTTP_X_USER' => 'real',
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

    #[TestWith([400, "G\0ET / HTTP/1.1\r\nHost: x"])]
    #[TestWith([400, "GE(T / HTTP/1.1\r\nHost: x"])]
    #[TestWith([400, "GET /\x1b HTTP/1.1\r\nHost: x"])]
    #[TestWith([400, "GET / HTTP/1.1 and more\r\nHost: x"])]
    #[TestWith([400, "GET / HTTP/1.1"])]
    #[TestWith([400, "GET / HTTP/1.1\r\nHost: x\r\nhost: y"])]
    #[TestWith([400, "GET / HTTP/1.1\r\nHost: x\r\nA: b\r\n folded"])]
    #[TestWith([400, "PUT / HTTP/1.1\r\nHost: x\r\nContent-Length : 1"])]
    #[TestWith([400, "PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 1\r\ncontent-length: 2"])]
    #[TestWith([400, "PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 1\r\nTransfer-Encoding: chunked"])]
    #[TestWith([400, "GET / HTTP/1.1\r\nHost: x\n\nGET / HTTP/1.1"])]
    #[TestWith([400, "GET / HTTP/1.1\r\nHost: x/y"])]
    #[TestWith([400, "GET nowhere HTTP/1.1\r\nHost: x"])]
    #[TestWith([400, "PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: +1"])]
    #[TestWith([413, "PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 18446744073709551617"])]
    #[TestWith([501, "PUT / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: gzip"])]
    #[TestWith([501, "CONNECT example.test:80 HTTP/1.1\r\nHost: x"])]
    #[TestWith([505, "GET / HTTP/2.0\r\nHost: x"])]
    public function testAMalformedHeadEndsTheConnection(int $status, string $head): void
    {
        fwrite($this->socket, "$head\r\n\r\nGET / HTTP/1.1\r\nHost: x\r\n\r\n");
        $this->assertSame($status, $this->receive()['status']);
        $this->assertClosed();
        $this->assertSame(0, $this->waitUntilIdle()['handled']);
    }

    public function testHeadersHaveALimit(): void
    {
        $this->send('GET /', ['Cookie: a=' . str_repeat('x', 15000)]);
        $this->assertSame(15000, strlen($this->receiveJson()['cookie']['a']));
        $this->send('GET /', ['Cookie: a=' . str_repeat('x', 17000)]);
        $this->assertSame(431, $this->receive()['status']);
        $this->assertSame(431, $this->get('/', array_map(fn ($name) => "$name: x", range(1, 128)))['status']);
    }

    public function testTheVariablesOfARequest(): void
    {
        $environment = ['APP_ENV' => 'prod', 'REQUEST_METHOD' => 'PUT', 'HTTP_COOKIE' => 'a=1', 'CONTENT_TYPE' => 'x'];
        $this->startServer(['environment' => $environment]);
        fwrite($this->socket, "\r\n");
        $this->send("GET //a:1/b|c?q={\xC3\xA9}#part");
        $server = $this->receiveJson()['server'];
        $expected = [
            'REQUEST_URI' => "//a:1/b|c?q={\xC3\xA9}#part", 'QUERY_STRING' => "q={\xC3\xA9}", 'APP_ENV' => 'prod',
            'REQUEST_METHOD' => 'GET', 'PHP_SELF' => '/index.php', 'SERVER_SOFTWARE' => 'scope-server',
            'SERVER_NAME' => 'example.test', 'SERVER_PORT' => (string) parse_url($this->address, PHP_URL_PORT),
        ];
        $this->assertEquals($expected, array_intersect_key($server, $expected + $environment));
    }

    public function testNothingAfterAChunkedBodyIsTakenForARequest(): void
    {
        $this->send('POST /', ['Transfer-Encoding: chunked'], "1\r\na\r\n0\r\nT: v\r\n");
        $response = $this->receive();
        $this->assertSame(['close'], $response['connection']);
        $this->assertSame('1', json_decode($response['body'], true)['server']['CONTENT_LENGTH']);
        $this->send('GET /');
        $this->assertClosed();
        $this->assertSame(1, $this->waitUntilIdle()['handled']);
    }

    public function testAHalfClosedClientGetsEveryAnswer(): void
    {
        $this->send('GET /?page=stream');
        $this->send('GET /?page=download&pieces=200');
        stream_socket_shutdown($this->socket, STREAM_SHUT_WR);
        $this->assertSame('one two', $this->receive()['body']);
        $this->assertSame(200 << 16, strlen($this->receive()['body']));
        $this->assertClosed();
    }

    public function testPipelinedRequestsAreAnsweredInOrderHoweverTheyAreCut(): void
    {
        mt_srand(16);
        [$bytes, $expected] = ['', []];
        for ($index = 0; $index < 200; $index++) {
            $body = str_repeat("GET /$index HTTP/1.1\r\nHost: x\r\n\r\n", mt_rand(0, 1) * mt_rand(0, 900));
            $wait = mt_rand(0, 9) === 0 ? '&wait=0.001' : '';
            $bytes .= "PUT /?page=digest$wait HTTP/1.1\r\nHost: x\r\nContent-Length: " . strlen($body) . "\r\n\r\n$body";
            $expected[] = md5($body);
        }
        for ($sent = 0; $sent < strlen($bytes); usleep(100)) {
            $sent += fwrite($this->socket, substr($bytes, $sent, 1 << mt_rand(0, 15)));
        }
        $this->assertSame($expected, array_map(fn () => $this->receive()['body'], $expected));
    }

    public function testAClientThatLeavesWithAllOfADeclaredLengthHasNotAborted(): void
    {
        $this->send('GET /?page=download,mark&pieces=2&wait=0.05&headers[]=Content-Length:131072');
        stream_socket_shutdown($this->socket, STREAM_SHUT_WR);
        $this->assertSame(131072, strlen($this->receive()['body']));
        $this->assertSame(0, $this->waitUntilIdle()['aborted']);
        $this->assertFileExists("$this->folder/mark");
    }

    public function testAnOldClientKeepsItsConnectionOnlyForAKnownLength(): void
    {
        fwrite($this->socket, "GET /?page=whole HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");
        $this->assertSame(['keep-alive'], $this->receive()['connection']);
        fwrite($this->socket, "GET /?page=stream HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");
        $this->assertSame(['close'], $this->receive(hasBody: false)['connection']);
        $this->assertSame('one two', stream_get_contents($this->socket));
        $this->assertClosed();
    }

    public function testAScriptCannotBreakTheFraming(): void
    {
        $headers = ['content-length : 2', 'connection: Close', 'Status: 404 Not Found', 'Date: then', 'not a: name'];
        $this->send('GET /?' . http_build_query(['page' => 'whole', 'headers' => $headers]));
        $response = $this->receive();
        $expected = ['status' => 404, 'body' => 'one two', 'date' => ['then'], 'connection' => ['close']];
        $this->assertEquals($expected, array_intersect_key($response, $expected + ['not a' => 0]));
        $this->assertClosed();
    }
}
