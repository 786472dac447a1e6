<?php

namespace Scope\Adapters\Tests\Http;

final class AccessLogTest extends ServerTestCase
{
    public function testEachResponseHasOneLineInWhichAClientsTextStaysText(): void
    {
        $this->startServer(['accessLog' => "$this->folder/access", 'statusPath' => null]);
        $this->get('/status?page=stream&a="%0A', ["User-Agent: \" 200\t\\\x9b", 'Referer: %s']);
        fwrite($this->socket, "\x1b[2J\n");
        $this->assertSame(400, $this->receive()['status']);
        $lines = $this->waitFor(fn () => count($lines = file("$this->folder/access")) === 2 ? $lines : null);
        $this->assertSame(
            ['"GET /status?page=stream&a=\x22%0A HTTP/1.1" 200 7 "%s" "\x22 200\x09\x5C\x9B"', '"-" 400 57 "-" "-"'],
            preg_filter('~^127\.0\.0\.1 - - \[\d\d/\w{3}/\d{4}(?::\d\d){3} \+0000\] (.*) \d+\.\d{3}\n~', '$1', $lines),
        );
    }
}
