<?php

namespace Scope\Tests;

use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use PHPUnit\Framework\TestCase;

final class SymfonyTest extends TestCase
{
    public function testOverlappingRequestsKeepTheirRequestHostConnectionAndLogId(): void
    {
        $site = new Site();
        $url = $site->worker();
        $readers = [];
        $client = function (int $number) use ($url, &$readers) {
            for ($turn = 0; $turn < 20; $turn++) {
                $reader = "reader-$number-$turn";
                $reply = yield [
                    CURLOPT_URL => "$url/symfony/$reader?wait=" . ($number + $turn) % 7,
                    CURLOPT_HTTPHEADER => ["Host: $reader.test"],
                ];
                $this->assertSame(200, $reply->status);
                $this->assertStringContainsString("<h1>Books for $reader</h1>", $reply->body);
                $this->assertStringContainsString("http://$reader.test/symfony/$reader/visits", $reply->body);
                $this->assertStringContainsString('Dracula (1897)', $reply->body);
                $readers['#' . $reply->header('x-request-id')] = $reader;
            }
        };
        Swarm::run(array_map($client, range(1, 100)));

        preg_match_all('/{"reader":"(.*)"} {"id":"(.*)"}/', file_get_contents("$site->data/symfony.log"), $logged);
        $this->assertCount(2000, $readers);
        $this->assertEquals($readers, array_combine(preg_filter('/^/', '#', $logged[2]), $logged[1]));
        $this->assertSame([], preg_grep('/sqlite/', $site->processes[$url]->descriptors()));
        $this->assertSame('', $site->complaints($url));
    }

    public function testEachUserHasASymfonySessionOfTheirOwn(): void
    {
        $site = new Site();
        $url = $site->worker();
        $client = function (int $number) use ($url) {
            $session = '';
            for ($visits = 1; $visits <= 5; $visits++) {
                $reply = yield [
                    CURLOPT_URL => "$url/symfony/r$number/visits?wait=" . $number % 5,
                    CURLOPT_COOKIE => "PHPSESSID=$session",
                ];
                $session = $reply->cookie('PHPSESSID') ?? $session;
                $this->assertSame(['reader' => "r$number", 'visits' => $visits], json_decode($reply->body, true));
            }
        };
        Swarm::run(array_map($client, range(1, 50)));
        $this->assertSame('', $site->complaints($url));
    }

    public function testErrorsAndMarkup(): void
    {
        $site = new Site();
        $url = $site->worker();
        $this->assertSame(404, Swarm::fetch("$url/symfony/a/b/c")->status);
        $this->assertStringContainsString('Books for &lt;b&gt;', Swarm::fetch("$url/symfony/%3Cb%3E")->body);
        $this->assertStringContainsString('Books for world', Swarm::fetch("$url/symfony")->body);
    }
}
