<?php

namespace Scope\Adapters\Tests\Http;

final class StaticFilesTest extends ServerTestCase
{
    protected function setUp(): void
    {
        parent::setUp();
        foreach (['public/.git', 'public/.well-known', 'public/a b', 'storage'] as $name) {
            mkdir("$this->folder/$name", recursive: true);
        }
        file_put_contents("$this->folder/public/a b/Site.CSS", '0123456789');
        $this->startServer(['files' => "$this->folder/public"]);
    }

    public function testAFileAndWhatCachesAsk(): void
    {
        $response = $this->get($path = '/a%20b/Site.CSS?v=1');
        $this->assertSame(['0123456789', ['text/css; charset=utf-8']], [$response['body'], $response['content-type']]);
        foreach (["If-None-Match: W/{$response['etag'][0]}", "If-Modified-Since: {$response['last-modified'][0]}"] as $header) {
            $this->send("GET $path", [$header]);
            $this->assertSame(304, $this->receive(hasBody: false)['status']);
        }
        $this->send("HEAD $path");
        $this->assertSame(['10'], $this->receive(hasBody: false)['content-length']);
        $this->assertConnectionIsUsable();
        file_put_contents("$this->folder/public/a b/Site.CSS", '');
        $changed = $this->get($path, ["If-None-Match: {$response['etag'][0]}"]);
        $this->assertSame([200, ''], [$changed['status'], $changed['body']]);
    }

    public function testRanges(): void
    {
        $expected = [
            '2-4' => [206, '234'], '7-' => [206, '789'], '-2' => [206, '89'], '8-99' => [206, '89'],
            '10-' => [416, ''], '0-1,3-4' => [200, '0123456789'], '-' => [200, '0123456789'],
        ];
        foreach ($expected as $range => $answer) {
            $response = $this->get('/a%20b/Site.CSS', ["Range: bytes=$range"]);
            $this->assertSame($answer, [$response['status'], $response['body']], "$range");
        }
        $this->assertSame(200, $this->get('/a%20b/Site.CSS', ['Range: bytes=2-4', 'If-Range: "old"'])['status']);
    }

    public function testWhatIsPrivateIsLeftToTheApplication(): void
    {
        $names = ['index.php', 'a.PHP', 'a.phtml', 'a.php5', 'a.php~', 'a.php.bak', '.env', '.git/HEAD', '.well-known/.a'];
        foreach ([...$names, '../secret.txt'] as $name) {
            file_put_contents("$this->folder/public/$name", 'private');
        }
        symlink('index.php', "$this->folder/public/link.txt");
        $disguised = ['%2eenv', 'index.ph%70', 'index.php%00.css', '../secret.txt', '%2e%2e%2fsecret.txt'];
        foreach ([...$names, ...$disguised, '.well-known/../.env', 'link.txt', 'a%20b', '', 'missing.css'] as $name) {
            $this->assertSame('one two', $this->get("/$name?page=whole")['body'], $name);
        }
        $this->send('POST /a%20b/Site.CSS?page=whole');
        $this->assertSame('one two', $this->receive()['body']);
    }

    public function testLinkedFoldersAndWellKnownFilesAreServedWithoutSpooling(): void
    {
        file_put_contents("$this->folder/storage/film", $film = str_repeat(random_bytes(1021), 20000));
        symlink('../storage', "$this->folder/public/storage");
        file_put_contents("$this->folder/public/.well-known/security.txt", 'public');
        $this->send('GET /storage/film');
        $this->assertSame('public', $this->get('/.well-known/security.txt')['body']);
        $this->assertLessThanOrEqual(1 << 16, $this->waitFor(fn () => $this->numbers()['spooled_bytes']));
        $this->assertSame(md5($film), md5($this->receive()['body']));
        $this->assertConnectionIsUsable();
    }
}
