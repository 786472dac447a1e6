<?php

namespace Scope\Tests;

use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;
use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;

final class SymfonyTest extends TestCase
{
    // Without instances, so that all requests share one kernel.
    private const SHARED = ['--app=' . __DIR__ . '/../../../../../examples/php-server/apps/both.php'];

    public function testOverlappingRequestsKeepTheirRequestHostConnectionAndLogId(): void
    {
        $site = new Site();
        $url = $site->worker(self::SHARED);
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

    #[TestWith([[]])]
    #[TestWith([self::SHARED])]
    public function testEachUserHasASymfonySessionOfTheirOwn(array $options): void
    {
        $site = new Site();
        $url = $site->worker($options);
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
        $missing = Swarm::fetch("$url/symfony/a/b/c");
        $this->assertSame(404, $missing->status);
        $this->assertStringContainsString('Go back to the books', $missing->body);
        $this->assertStringContainsString('Books for world', Swarm::fetch("$url/symfony/")->body);
        $visit = Swarm::fetch("$url/symfony/a/visits", [CURLOPT_HTTPHEADER => ['Accept: text/html']]);
        $this->assertStringContainsString('<h1>Visit 1</h1>', $visit->body);
        $this->assertStringContainsString('Books for &lt;b&gt;', Swarm::fetch("$url/symfony/%3Cb%3E")->body);
        $this->assertStringContainsString('Books for world', Swarm::fetch("$url/symfony")->body);
    }
}
