<?php

namespace Scope\Adapters\Tests\Http;

use PHPUnit\Framework\TestCase;

/** Speaks to server.php over bare sockets, to send what client libraries would tidy up. */
abstract class ServerTestCase extends TestCase
{
    /** Holds the server's sessions and log, and the files by which a test and a handler signal each other. */
    protected string $folder;
    protected string $address;
    protected $socket;
    private $process;
    private array $pipes = [];

    protected function setUp(): void
    {
        $this->folder = sys_get_temp_dir() . '/scope-http-' . bin2hex(random_bytes(6));
        mkdir($this->folder);
    }

    protected function tearDown(): void
    {
        $this->stopServer();
        exec('rm -r ' . escapeshellarg($this->folder));
    }

    /** $options are those of server.php. */
    protected function startServer(array $options = [], array $ini = [], array $descriptors = []): void
    {
        $this->stopServer();
        $ini += ['output_buffering' => 0, 'display_errors' => 0, 'log_errors' => 1, 'memory_limit' => '128M'];
        $ini += ['error_log' => "$this->folder/errors", 'session.save_path' => $this->folder, 'opcache.enable_cli' => 1];
        $settings = array_map(fn ($name, $value) => "-d$name=$value", array_keys($ini), $ini);
        $command = [PHP_BINARY, ...$settings, __DIR__ . '/server.php', json_encode((object) $options)];
        $this->process = proc_open($command, [['pipe', 'r'], ['pipe', 'w']] + $descriptors, $this->pipes, $this->folder);
        $this->address = trim((string) fgets($this->pipes[1]));
        $this->assertNotSame('', $this->address, $this->errors());
        $this->connect();
    }

    protected function errors(): string
    {
        return (string) @file_get_contents("$this->folder/errors");
    }

    /** Waits for the server to end by itself. */
    protected function exitStatus(): int
    {
        $status = $this->waitFor(fn () => ($status = proc_get_status($this->process))['running'] ? null : $status);
        return $status['exitcode'];
    }

    protected function connect()
    {
        $this->socket = stream_socket_client($this->address);
        stream_set_timeout($this->socket, 20);
        return $this->socket;
    }

    /** Sends a request on a new connection. */
    protected function open(string $line, array $headers = [], string $body = '')
    {
        $this->connect();
        $this->send($line, $headers, $body);
        return $this->socket;
    }

    protected function send(string $line, array $headers = [], string $body = ''): void
    {
        fwrite($this->socket, implode("\r\n", ["$line HTTP/1.1", 'Host: example.test', ...$headers, '', $body]));
    }

    /** 'whole' is false if the chunks have no end. */
    protected function receive($socket = null, bool $hasBody = true): array
    {
        $socket ??= $this->socket;
        $line = (string) fgets($socket);
        $this->assertSame(1, preg_match('~^HTTP/1.1 (\d+)~', $line, $match), "'$line' {$this->errors()}");
        $response = ['status' => (int) $match[1], 'body' => '', 'whole' => true];
        while (($line = rtrim(fgets($socket))) !== '') {
            [$name, $value] = explode(': ', $line, 2);
            $response[strtolower($name)][] = $value;
        }
        if ($hasBody && isset($response['content-length'])) {
            $response['body'] = stream_get_contents($socket, $response['content-length'][0]);
        } elseif ($hasBody) {
            do {
                $response['whole'] = ($line = fgets($socket)) !== false;
                $size = hexdec(rtrim((string) $line));
                $response['body'] .= substr(stream_get_contents($socket, $size + 2), 0, $size);
            } while ($size > 0);
        }
        return $response;
    }

    protected function receiveJson($socket = null): array
    {
        return json_decode($this->receive($socket)['body'], true, flags: JSON_THROW_ON_ERROR);
    }

    /** A request on a connection of its own. */
    protected function get(string $target, array $headers = []): array
    {
        $kept = $this->socket;
        $response = $this->receive($this->open("GET $target", $headers));
        $this->socket = $kept;
        return $response;
    }

    protected function numbers(): array
    {
        return json_decode($this->get('/status')['body'], true);
    }

    protected function assertConnectionIsUsable(): void
    {
        $this->send('GET /?page=whole');
        $response = $this->receive();
        $this->assertSame([200, 'one two'], [$response['status'], $response['body']]);
    }

    protected function assertClosed($socket = null): void
    {
        $socket ??= $this->socket;
        $this->assertSame(['', true], [(string) @stream_get_contents($socket), feof($socket)]);
    }

    /** Returns the first result that is not empty. */
    protected function waitFor(\Closure $condition): mixed
    {
        for ($deadline = time() + 30; time() < $deadline; usleep(5000)) {
            if ($result = $condition()) {
                return $result;
            }
        }
        $this->fail("Waited in vain. {$this->errors()}");
    }

    protected function waitForFile(string $name): void
    {
        $this->waitFor(fn () => file_exists("$this->folder/$name"));
    }

    protected function waitUntilIdle(): array
    {
        return $this->waitFor(function () {
            $state = json_decode($this->get('/?page=state')['body'], true);
            return $state['others'] === 0 ? $state : null;
        });
    }

    private function stopServer(): void
    {
        if ($this->process !== null) {
            if (proc_get_status($this->process)['running']) {
                proc_terminate($this->process, SIGKILL);
            }
            proc_close($this->process);
        }
    }
}
