<?php

namespace Scope\Tests;

use PHPUnit\Framework\Attributes\TestWith;
use PHPUnit\Framework\TestCase;
use Scope\Tests\Support\Command;
use Scope\Tests\Support\Process;
use Scope\Tests\Support\Site;
use Scope\Tests\Support\Swarm;

/** What scope-server gives an application, and what it says when it cannot start. */
final class CommandTest extends TestCase
{
    private const APP = __DIR__ . '/apps/command.php';

    private Site $site;

    protected function setUp(): void
    {
        $this->site = new Site();
    }

    protected function tearDown(): void
    {
        unset($this->site);
    }

    public function testARequestHasTheEnvironmentAndAWebServersVariables(): void
    {
        $server = new Command($this->site, ['--workers=1', self::APP], ['GREETING' => 'hi', 'REQUEST_URI' => '/no']);
        $expected = [
            'GREETING' => 'hi',
            'FROM_BOOT' => 'booted',
            'REQUEST_URI' => '/a/b',
            'SCRIPT_NAME' => '/index.php',
            'PHP_SELF' => '/index.php',
            'SERVER_SOFTWARE' => 'scope-server',
        ];
        foreach (range(1, 2) as $turn) {
            $answer = json_decode($server->get('/a/b')->body, true);
            $this->assertEquals($expected, array_intersect_key($answer['server'], $expected));
            $this->assertSame(['booted', true], [$answer['env'], $answer['opcache']]);
        }
        $this->assertSame("$answer[pid]\n", file_get_contents("{$this->site->data}/required"));
        $this->assertSame('', $server->complaints());
    }

    public function testErrorsAreHiddenUnlessAskedFor(): void
    {
        file_put_contents($own = "{$this->site->data}/own.ini", "display_errors=1\nmemory_limit=99M");
        $settings = function (array $arguments, array $php = []): array {
            $server = new Command($this->site, ['--workers=1', '--instances=2', ...$arguments, self::APP], php: $php);
            return json_decode($server->get('/?ini[]=display_errors&ini[]=memory_limit')->body, true)['ini'];
        };
        $this->assertSame(['0', (string) (544 << 20)], $settings([]));
        $this->assertSame(['1', '99M'], $settings([], ['-c', $own]));
        $this->assertSame(['1', '77M'], $settings(['-d', 'display_errors=1'], ['-d', 'memory_limit=77M']));
    }

    public function testStaticFilesTheAccessLogAndTheStatusPage(): void
    {
        $data = $this->site->data;
        mkdir("$data/public");
        copy(self::APP, "$data/app.php");
        foreach (['a.css', '.env', 'index.php'] as $name) {
            file_put_contents("$data/public/$name", 'content');
        }
        $plain = new Command($this->site, ['--workers=1', "$data/app.php"]);
        $this->assertSame('content', $plain->get('/a.css')->body);
        foreach (['/.env', '/index.php', '/status'] as $path) {
            $this->assertSame($path, json_decode($plain->get($path)->body, true)['server']['REQUEST_URI']);
        }

        $options = ['--workers=1', '--public=', '--status', '/status', "--access-log=$data/log"];
        $other = new Command($this->site, [...$options, "$data/app.php"]);
        $this->assertJson($other->get('/a.css')->body);
        $this->assertSame(1, json_decode($other->get('/status')->body, true)['instances']);
        $other->process->stop();
        $this->assertStringContainsString('"GET /a.css HTTP/1.1" 200', file_get_contents("$data/log"));
    }

    public function testAFilesOwnConnectionsLetOtherRequestsRun(): void
    {
        $server = new Command($this->site, ['--workers=1', self::APP]);
        $service = stream_socket_server('tcp://127.0.0.1:0');
        $port = explode(':', stream_socket_get_name($service, false))[1];
        $waiting = stream_socket_client(str_replace('http:', 'tcp:', $server->url));
        fwrite($waiting, "GET /?connect=$port HTTP/1.0\r\n\r\n");
        $call = stream_socket_accept($service);
        $this->assertSame(200, $server->get('/')->status);
        fwrite($call, "answered\n");
        $this->assertStringEndsWith("answered\n", stream_get_contents($waiting));
        $this->assertSame('', $server->complaints());
    }

    public function testTheDeadlineCancelsARequest(): void
    {
        $server = new Command($this->site, ['--workers=1', '--deadline=0.3', self::APP]);
        $this->assertGreaterThanOrEqual(500, $server->get('/?hold')->status);
        $this->assertStringContainsString('deadline of 0.3 s', $server->complaints());
        $this->assertSame(200, $server->get('/')->status);
    }

    public function testAUnixSocketHasItsModeAndGoesAtTheEnd(): void
    {
        $path = "{$this->site->data}/app.sock";
        $server = new Command($this->site, ["--listen=unix:$path", '--workers=2', self::APP]);
        $this->assertSame(200, Swarm::fetch('http://localhost/', [CURLOPT_UNIX_SOCKET_PATH => $path])->status);
        $this->assertSame(0660, fileperms($path) & 0777);
        $server->signal(SIGTERM);
        $this->assertSame(0, $server->process->wait());
        $this->assertSame([], glob($path));
    }

    public function testSlimRunsAsAFile(): void
    {
        $server = new Command($this->site, ['--workers=1', __DIR__ . '/apps/slim.php']);
        $client = function (int $number) use ($server) {
            for ($turn = 0; $turn < 5; $turn++) {
                $reply = yield [
                    CURLOPT_URL => "$server->url/hello/user$number",
                    CURLOPT_CUSTOMREQUEST => 'PUT',
                    CURLOPT_POSTFIELDS => "text=$number.$turn",
                ];
                $this->assertSame("user$number sent $number.$turn", $reply->body);
            }
        };
        Swarm::run(array_map($client, range(1, 30)));
        $this->assertSame(404, $server->get('/missing')->status);
        $this->assertSame('', $server->complaints());
    }

    #[TestWith([[], 'Name one APP'])]
    #[TestWith([['--wokers=2', self::APP], 'Unknown option --wokers'])]
    #[TestWith([['--workers=0', self::APP], '--workers takes a number'])]
    #[TestWith([['--deadline=soon', self::APP], '--deadline takes a number of seconds'])]
    #[TestWith([[self::APP, '--listen'], '--listen needs a value'])]
    #[TestWith([['--listen=8080', self::APP], 'HOST:PORT or unix:PATH'])]
    #[TestWith([['--workers=3', '--instances=2', self::APP], '3 workers need --instances=3'])]
    #[TestWith([['--public=/no/folder', self::APP], '/no/folder does not exist'])]
    #[TestWith([['--access-log=/no/folder/log', self::APP], 'access log /no/folder/log'])]
    #[TestWith([['/no/app'], '/no/app does not exist'])]
    #[TestWith([[__DIR__ . '/apps'], 'apps/vendor/autoload.php is missing'])]
    #[TestWith([[__DIR__], 'neither a Laravel nor a Symfony project'])]
    public function testAMistakeOnTheCommandLineIsNamed(array $arguments, string $message): void
    {
        $this->assertStringContainsString($message, $this->refusal($arguments));
    }

    #[TestWith(['return 1;', 'must return a Closure that boots the application, not int'])]
    #[TestWith(['return fn () => null;', 'must return the handler, a Closure, not null'])]
    #[TestWith(['return fn () => throw new LogicException("no database");', 'LogicException: no database'])]
    #[TestWith(['return fn () => ;', 'syntax error'])]
    #[TestWith(['exit(3);', 'exited with status 3'])]
    public function testAFailingBootIsNamedOnce(string $code, string $message): void
    {
        file_put_contents($app = "{$this->site->data}/app.php", "<?php $code");
        $this->assertSame(1, substr_count($this->refusal(['--workers=2', $app]), $message));
    }

    public function testAMissingExtensionAMissingPackageAndATakenPortAreNamed(): void
    {
        $this->assertStringContainsString('extension scope is missing', $this->refusal([self::APP], php: []));

        mkdir("{$this->site->data}/vendor");
        file_put_contents("{$this->site->data}/vendor/autoload.php", '<?php function_exists("x");');
        mkdir("{$this->site->data}/bootstrap");
        touch("{$this->site->data}/bootstrap/app.php");
        $this->assertStringContainsString('composer require laravel/octane', $this->refusal([$this->site->data]));

        $taken = stream_socket_server('tcp://127.0.0.1:0');
        $address = stream_socket_get_name($taken, false);
        $message = "Cannot listen on $address: Address already in use";
        $this->assertStringContainsString($message, $this->refusal(["--listen=$address", self::APP]));
    }

    private function refusal(array $arguments, ?array $php = null): string
    {
        $php ??= ['-d', 'extension=' . Site::extension()];
        $command = [PHP_BINARY, ...$php, Command::SCRIPT, '--listen=127.0.0.1:0', ...$arguments];
        $process = new Process($command, tempnam($this->site->data, 'log'), ['APP_DATA' => $this->site->data]);
        $this->assertNotSame(0, $process->wait());
        $this->assertStringNotContainsString('Listening', $process->output());
        return $process->output();
    }
}
