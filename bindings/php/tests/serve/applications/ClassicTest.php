<?php

namespace Scope\Tests;

use Scope\Tests\Support\Browser;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use PHPUnit\Framework\TestCase;

final class ClassicTest extends TestCase
{
    private Site $site;
    private string $url;
    private Browser $user;

    protected function setUp(): void
    {
        $this->site = new Site();
        $this->url = $this->site->worker();
        $this->user = new Browser($this->url);
    }

    protected function tearDown(): void
    {
        unset($this->site);
    }

    public function testLoggingInAndOut(): void
    {
        $reply = $this->user->get('/');
        $this->assertSame([303, '/login', ''], [$reply->status, $reply->header('location'), $reply->body]);
        $anonymous = $this->user->session;
        $this->assertSame(403, $this->user->logIn('Ada', 'wrong')->status);
        $this->assertSame(403, $this->user->post('/login', ['name' => 'A', 'password' => 'scope', 'token' => ''])->status);

        $this->assertSame(303, $this->user->logIn('<Ada>')->status);
        $this->assertNotSame($anonymous, $this->user->session);
        $this->assertStringContainsString('Hello, &lt;Ada&gt;', $this->user->get('/')->body);
        $this->assertStringContainsString('visit 2.', $this->user->get('/')->body);
        $this->assertSame(303, (new Browser($this->url))->get('/')->status);

        $this->user->post('/logout');
        $this->assertSame(303, $this->user->get('/')->status);
        $this->assertSame(404, $this->user->get('/missing')->status);
        $this->assertSame('', $this->site->complaints($this->url));
    }

    public function testAnotherNameStartsWithNothingOfTheLastOnes(): void
    {
        $this->user->logIn('Ada');
        $this->user->post('/file', ['file' => new \CURLStringFile('secret', 'diary.txt')]);
        $this->assertStringContainsString('diary.txt', $this->user->get('/')->body);

        $this->user->logIn('Bob');
        $home = $this->user->get('/')->body;
        $this->assertStringContainsString('visit 1.', $home);
        $this->assertStringNotContainsString('diary.txt', $home);
        $this->assertSame(404, $this->user->get('/file')->status);
        $this->assertSame([], glob("{$this->site->data}/upload-*"));
    }

    public function testTheOverlapPageShowsEachGuestItsOwnName(): void
    {
        $page = preg_replace('/\s+/', ' ', $this->user->get('/overlap')->body);
        $this->assertStringContainsString('One process served them, and 30 of 30 still saw', $page);
        $this->assertSame('', $this->site->complaints($this->url));
    }

    public function testAnUploadComesBackWhole(): void
    {
        $this->user->logIn('Ada');
        $bytes = random_bytes(3 << 20);
        $this->assertSame(303, $this->user->post('/file', ['file' => new \CURLStringFile($bytes, '<i>.txt')])->status);
        $this->assertStringContainsString('&lt;i&gt;.txt', $this->user->get('/')->body);
        $this->assertSame(md5($bytes), md5($this->user->get('/file')->body));
        $this->assertSame('', $this->site->complaints($this->url));
    }

    public function testOversizedUploadsAreRefused(): void
    {
        $this->user->logIn('Ada');
        // Past upload_max_filesize, then past post_max_size.
        foreach ([5, 9] as $megabytes) {
            $file = new \CURLStringFile(str_repeat('x', $megabytes << 20), 'large');
            $reply = $this->user->post('/file', ['file' => $file]);
            $this->assertSame([413, ''], [$reply->status, $reply->error]);
        }
        $this->assertSame(404, $this->user->get('/file')->status);
        $this->assertSame([], glob("{$this->site->data}/tmp/*"));
    }

    public function testAStreamArrivesInPiecesAndOutlivesTheSignalToStop(): void
    {
        $this->user->logIn('Ada');
        $body = '';
        $reply = $this->user->get('/countdown', [CURLOPT_WRITEFUNCTION => function ($curl, $bytes) use (&$body) {
            if ($body === '') {
                $this->assertStringNotContainsString('Lift-off', $bytes);
                posix_kill($this->site->processes[$this->url]->pid, SIGTERM);
            }
            $body .= $bytes;
            return strlen($bytes);
        }]);
        $this->assertSame('', $reply->error);
        $this->assertStringEndsWith("<p>1</p>\n<p>Lift-off, Ada!</p>\n", $body);
    }

    public function testParallelRequestsOfOneUserTakeTurns(): void
    {
        $this->user->logIn('Ada');
        $options = [CURLOPT_URL => "$this->url/?wait=5", CURLOPT_COOKIE => "PHPSESSID={$this->user->session}"];
        Swarm::run(array_map(static fn () => yield $options, range(1, 20)));
        $this->assertStringContainsString('visit 21.', $this->user->get('/')->body);
    }
}
