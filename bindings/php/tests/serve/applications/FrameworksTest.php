<?php

namespace Scope\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\Command;
use Scope\Tests\Support\FrameworkSite;
use Scope\Tests\Support\Site;

/** What scope-server does for Laravel and for Symfony. */
final class FrameworksTest extends TestCase
{
    private static ?Site $site;

    public static function setUpBeforeClass(): void
    {
        self::$site = new Site();
    }

    public static function tearDownAfterClass(): void
    {
        self::$site = null;
    }

    #[TestWith(['laravel', 'nothing, sync'])]
    #[TestWith(['symfony', 'nothing, test'])]
    public function testAnInstanceIsResetBetweenRequestsAndKeepsItsDotEnv(string $app, string $expected): void
    {
        $server = $this->start($app);
        foreach (['first', 'second', 'third'] as $note) {
            $this->assertSame($expected, $server->get("/trials/state?note=$note")->body);
        }
        $this->assertSame('', $server->complaints());
    }

    #[TestWith(['laravel', '<title>Server Error</title>'])]
    #[TestWith(['symfony', '<h1>Oops! An Error Occurred</h1>'])]
    public function testErrorPagesAreTheFrameworksOwn(string $app, string $page): void
    {
        $server = $this->start($app);
        foreach (['exception', 'loop', 'fatal'] as $trial) {
            $reply = $server->get("/trials/$trial");
            $this->assertSame(500, $reply->status, $trial);
            $this->assertStringContainsString($page, $reply->body, $trial);
            $this->assertDoesNotMatchRegularExpression('/secret|Twice|\.php/', $reply->body);
        }
        $server->waitForLog('retires');
        $this->assertSame(404, $server->get('/missing')->status);
        $this->assertStringContainsString('a secret', $server->complaints());
    }

    public function testSymfonyKeepsEverySessionWhereItsConfigurationSays(): void
    {
        $server = $this->start('symfony');
        foreach (range(1, 3) as $turn) {
            $this->assertFileExists(self::$site->data . '/sessions/sess_' . $server->get('/login')->cookie('PHPSESSID'));
        }
    }

    public function testLaravelSendsWhatAControllerPrintsOrYields(): void
    {
        $server = $this->start('laravel');
        $printed = $server->get('/trials/echo');
        $this->assertSame([201, 'printed, returned'], [$printed->status, $printed->body]);
        $this->assertSame('one, two', $server->get('/trials/stream')->body);
    }

    public function testTwoBladeRendersOfOneRequestRunInParallel(): void
    {
        $server = $this->start('laravel');
        foreach (['view=part', 'view=page', 'view=page&cloned', 'view=page'] as $query) {
            $page = preg_replace('/\s+/', ' ', $server->get("/trials/parallel?$query")->body);
            $this->assertSame('[first (firstfirst) first][second (secondsecond) second]', $page, $query);
        }
    }

    public function testLaravelIsRefusedWithoutOctanesResets(): void
    {
        // As when packages were discovered before Octane was installed.
        file_put_contents($packages = self::$site->data . '/packages.php', '<?php return [];');
        $this->expectExceptionMessage('Octane is installed, but its resets are not active');
        $this->start('laravel', ['APP_PACKAGES_CACHE' => $packages, 'APP_SERVICES_CACHE' => "$packages.services"]);
    }

    private function start(string $app, array $environment = []): Command
    {
        $data = self::$site->data;
        return new Command(self::$site, ['--workers=1', '--instances=1', FrameworkSite::APPS . "/$app"], $environment + [
            'DB_SOCKET' => "$data/none",
            'UPSTREAM_URL' => 'none',
            'SESSION_FOLDER' => "$data/sessions",
            'APP_CACHE_DIR' => "$data/cache",
            'VIEW_COMPILED_PATH' => "$data/tmp",
        ]);
    }
}
