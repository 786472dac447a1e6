<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

/** A temporary data folder and the services that use it, all on loopback. */
final class Site
{
    public readonly string $data;

    /** @var array<string, Process> by URL or address */
    public array $processes = [];

    public function __construct()
    {
        $this->data = sys_get_temp_dir() . '/scope-site-' . bin2hex(random_bytes(6));
        mkdir($this->data, 0700);
        mkdir("$this->data/sessions");
        mkdir("$this->data/tmp");
    }

    public function __destruct()
    {
        foreach ($this->processes as $process) {
            $process->stop();
        }
        exec('rm -rf ' . escapeshellarg($this->data));
    }

    public static function extension(): string
    {
        return getenv('SCOPE_SO') ?: throw new \RuntimeException('SCOPE_SO must be the path of scope.so');
    }

    /**
     * Starts the example server, and returns its URL.
     *
     * @param list<string> $options
     */
    public function worker(array $options = [], string $ini = ''): string
    {
        $extension = self::extension();
        mkdir($folder = "$this->data/worker-" . count($this->processes));
        file_put_contents("$folder/more.ini", $ini);
        $worker = new Process(
            [__DIR__ . '/../../../../../../examples/php-server/serve', $extension, '--listen=127.0.0.1:0', ...$options],
            "$folder/log",
            ['APP_DATA' => $this->data, 'PHP_INI_SCAN_DIR' => getenv('PHP_INI_SCAN_DIR') . ":$folder"],
        );
        $worker->waitUntil('it listens', static fn () => preg_match('/Listening on .*\n/', $worker->output()) === 1);
        $url = explode("\n", explode('Listening on ', $worker->output())[1])[0];
        $this->processes[$url] = $worker;
        return $url;
    }

    /** Returns its address. */
    public function redis(?string $address = null): string
    {
        $address ??= Process::freeAddress();
        [$host, $port] = explode(':', $address);
        $command = ['redis-server', '--bind', $host, '--port', $port, '--save', '', '--dir', $this->data];
        $this->processes[$address] = new Process($command, "$this->data/redis.log");
        $this->processes[$address]->waitForPort($address);
        return $address;
    }

    /** What a worker has printed since it began to listen. */
    public function complaints(string $url): string
    {
        return str_replace("Listening on $url\n", '', $this->processes[$url]->output());
    }
}
