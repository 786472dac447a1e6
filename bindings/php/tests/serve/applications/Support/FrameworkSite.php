<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

/** What the projects in tests/apps need: MariaDB with their users, and the service that they call. */
final class FrameworkSite
{
    public const APPS = __DIR__ . '/../../../apps';

    public readonly Site $site;

    /** @var array<string, string> for a process that runs one of them */
    public readonly array $environment;

    public function __construct()
    {
        $this->site = new Site();
        $this->environment = [
            'DB_SOCKET' => $this->startDatabase(),
            'UPSTREAM_URL' => 'http://' . $this->startUpstream(),
            'SESSION_FOLDER' => "{$this->site->data}/sessions",
            'APP_CACHE_DIR' => "{$this->site->data}/cache",
            'VIEW_COMPILED_PATH' => "{$this->site->data}/tmp",
            'no_proxy' => '127.0.0.1',
            'NO_PROXY' => '127.0.0.1',
        ];
    }

    /**
     * Loads the form, and posts it. Returns the cookies.
     *
     * @return \Generator<int, array<int, mixed>, Reply, string>
     */
    public static function logIn(string $url, string $name): \Generator
    {
        $form = yield [CURLOPT_URL => "$url/login"];
        preg_match('/name="_token" value="([^"]+)"/', $form->body, $token);
        $reply = yield [
            CURLOPT_URL => "$url/login",
            CURLOPT_COOKIE => self::cookies($form),
            CURLOPT_POSTFIELDS => http_build_query(['name' => $name, 'password' => 'scope', '_token' => $token[1] ?? '']),
        ];
        return str_ends_with($reply->header('location'), '/account')
            ? self::cookies($reply)
            : throw new \RuntimeException("$name could not log in: $form->status, then $reply->status $reply->error");
    }

    private static function cookies(Reply $reply): string
    {
        return implode('; ', preg_replace('/;.*/', '', $reply->headers['set-cookie'] ?? []));
    }

    /** Returns its socket. After the first time, it starts with the data that it had. */
    public function startDatabase(): string
    {
        $folder = "{$this->site->data}/mariadb";
        $isNew = @mkdir("$folder/test", recursive: true);
        $schema = $isNew ? file_get_contents(self::APPS . '/schema.sql') : '';
        file_put_contents("$folder/init.sql", "USE test;\n$schema");
        file_put_contents("$folder.log", '');
        $server = $this->site->processes['mariadb'] = new Process([
            'mariadbd', '--no-defaults', "--datadir=$folder", "--socket=$folder/socket", '--skip-networking',
            '--user=' . posix_getpwuid(posix_geteuid())['name'], '--skip-grant-tables', "--init-file=$folder/init.sql",
            '--innodb-log-file-size=4M', '--max-connections=1000',
            // A server that starts deletes the temporary tables that it finds there.
            "--tmpdir=$folder",
        ], "$folder.log", ['PATH' => getenv('PATH') . ':/usr/sbin']);
        $server->waitUntil('it is ready', static fn () => str_contains($server->output(), 'ready for connections'));
        return "$folder/socket";
    }

    private function startUpstream(): string
    {
        $address = Process::freeAddress();
        $command = [PHP_BINARY, self::APPS . '/upstream.php', $address];
        $this->site->processes[$address] = new Process($command, "{$this->site->data}/upstream.log");
        $this->site->processes[$address]->waitForPort($address);
        return $address;
    }
}
