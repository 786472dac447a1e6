<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Evenement\EventEmitter;
use React\EventLoop\TimerInterface;
use React\Socket\Connection as Accepted;
use React\Socket\ServerInterface;
use Scope\Adapters\React\ScopedLoop;

/**
 * A listening socket that leaves clients in the kernel's queue while there is no room for them, and emits
 * "crowded" meanwhile. ReactPHP's own accepts without limit, and one descriptor past 1023 stops
 * stream_select() for everybody.
 */
final class Listener extends EventEmitter implements ServerInterface
{
    private const BACKLOG = 4096;
    private const RETRY_SECONDS = 0.005;

    /** Of a burst on a shared socket, it takes so many clients and then leaves a moment to the other workers. */
    private const STEP_CLIENTS = 4;
    private const STEP_SECONDS = 0.001;
    private const BURST_SECONDS = 1.0;

    /** Kept for the process itself. Half of the others are kept for what requests open. */
    private const SPARE_DESCRIPTORS = 16;

    /** Twice what a head and the bytes read after it can take. */
    private const MEMORY_PER_CONNECTION = 128 << 10;

    /** @var resource */
    private $socket;
    private readonly bool $isUnix;
    private readonly int $maxConnections;
    private readonly ScopedLoop $loop;
    private ?TimerInterface $retry = null;
    private bool $isPaused = true;
    private int $connections = 0;

    private readonly bool $isShared;

    /** How many connections it had after its last step, and when that was. */
    private int $level = 0;
    private float $steppedAt = 0.0;

    /** @param string|resource $address as for bind(), or a socket that is listening already */
    public function __construct(mixed $address = '127.0.0.1:8080', int $maxConnections = 256)
    {
        if ($maxConnections < 1) {
            throw new \ValueError('$maxConnections must be at least 1');
        }
        $socket = is_string($address) ? self::bind($address) : $address;
        $name = is_resource($socket) ? stream_socket_get_name($socket, false) : false;
        if (!is_resource($socket) || $name === false) {
            throw new \TypeError('$address must be a string or a listening socket');
        }
        $this->socket = $socket;
        $this->isShared = !is_string($address);
        $this->isUnix = preg_match('/^(\[.*\]|[\d.]+):\d+$/D', $name) !== 1;
        $this->maxConnections = min($maxConnections, self::affordableConnections());
        $this->loop = ScopedLoop::install();
        stream_context_set_option($socket, 'socket', 'tcp_nodelay', !$this->isUnix);
        stream_set_blocking($socket, false);
        $this->resume();
    }

    /**
     * Makes a listening socket that several workers can share. It uses no event loop.
     *
     * @param string $address HOST:PORT, where port 0 takes a free one, or unix:PATH
     * @return resource
     */
    public static function bind(string $address)
    {
        if (preg_match('~^unix:(?://)?(.+)$~sD', $address, $match) === 1) {
            $uri = self::prepareUnixAddress($match[1]);
        } elseif (preg_match('/^.+:(\d{1,5})$/D', $address, $match) === 1 && (int) $match[1] <= 65535) {
            $uri = "tcp://$address";
        } else {
            // PHP would take "host:http" for port 0, and port 70000 for 4464.
            throw new \ValueError("The address must be HOST:PORT or unix:PATH, not \"$address\"");
        }
        $context = stream_context_create(['socket' => ['backlog' => self::BACKLOG]]);
        return @stream_socket_server($uri, error_message: $reason, context: $context)
            ?: throw new \RuntimeException("Cannot listen on $address: " . ($reason ?: 'the system refuses it'));
    }

    public function getAddress(): ?string
    {
        $scheme = $this->isUnix ? 'unix' : 'tcp';
        return is_resource($this->socket) ? "$scheme://" . stream_socket_get_name($this->socket, false) : null;
    }

    public function pause(): void
    {
        if (!$this->isPaused) {
            $this->isPaused = true;
            $this->loop->removeReadStream($this->socket);
        }
        if ($this->retry !== null) {
            $this->loop->cancelTimer($this->retry);
            $this->retry = null;
        }
    }

    public function resume(): void
    {
        if ($this->isPaused && is_resource($this->socket)) {
            $this->pause();
            $this->isPaused = false;
            $this->loop->addReadStream($this->socket, $this->acceptSome(...));
        }
    }

    public function close(): void
    {
        if (is_resource($this->socket)) {
            $this->pause();
            fclose($this->socket);
            $this->removeAllListeners();
        }
    }

    private static function affordableConnections(): int
    {
        $descriptors = posix_getrlimit()['soft openfiles'] ?? null;
        $byDescriptors = is_int($descriptors) ? intdiv($descriptors - self::SPARE_DESCRIPTORS, 2) : PHP_INT_MAX;
        return max(1, min($byDescriptors, intdiv(MemoryBudget::limit(), self::MEMORY_PER_CONNECTION)));
    }

    /** Removes the file that a dead server has left. */
    private static function prepareUnixAddress(string $path): string
    {
        // parse_unix_address() would cut it to fit, and bind another path.
        if (strlen($path) > 107) {
            throw new \ValueError("The path of a Unix socket can have 107 bytes, and \"$path\" has more");
        }
        if (@filetype($path) === 'socket') {
            if (@stream_socket_client("unix://$path", timeout: 1) !== false) {
                throw new \RuntimeException("Cannot listen on unix:$path: Address already in use");
            }
            @unlink($path);
        }
        return "unix://$path";
    }

    /** A few at a time, so that those it has are served meanwhile. */
    private function acceptSome(): void
    {
        if (!$this->hasRoom()) {
            $this->waitForRoom();
            return;
        }
        $left = 1 + intdiv($this->connections, 16);
        while ($this->accept() && !$this->isPaused) {
            if ($this->isShared && $this->hasTakenStep()) {
                $this->pauseFor(self::STEP_SECONDS);
                return;
            }
            if (--$left === 0 || !$this->hasRoom()) {
                return;
            }
        }
    }

    /** Only growth counts, so clients that come and go are not held up. */
    private function hasTakenStep(): bool
    {
        $now = Clock::now();
        if ($now - $this->steppedAt > self::BURST_SECONDS) {
            [$this->level, $this->steppedAt] = [$this->connections - 1, $now];
        }
        if ($this->connections < $this->level + self::STEP_CLIENTS) {
            return false;
        }
        [$this->level, $this->steppedAt] = [$this->connections, $now];
        return true;
    }

    private function waitForRoom(): void
    {
        $this->emit('crowded');
        if (!$this->isPaused && !$this->hasRoom()) {
            $this->pauseFor(self::RETRY_SECONDS);
        }
    }

    private function pauseFor(float $seconds): void
    {
        $this->pause();
        $this->retry = $this->loop->addTimer($seconds, $this->resume(...));
    }

    /** @phpstan-impure */
    private function accept(): bool
    {
        $socket = @stream_socket_accept($this->socket, 0, $peer);
        if ($socket === false) {
            return false;
        }
        $this->connections++;
        $listeners = $this->listeners('connection');
        if (count($listeners) === 1 && $listeners[0] instanceof Reception) {
            $this->handOver($socket, is_string($peer) ? $peer : '', $listeners[0]);
            return true;
        }
        $connection = new Accepted($socket, $this->loop);
        $connection->unix = $this->isUnix;
        $connection->on('close', fn () => $this->connections--);
        $this->emit('connection', [$connection]);
        return true;
    }

    /** @param resource $socket */
    private function handOver($socket, string $peer, Reception $reception): void
    {
        stream_set_blocking($socket, false);
        stream_set_read_buffer($socket, 0);
        $local = $this->isUnix ? '' : 'tcp://' . stream_socket_get_name($socket, false);
        $reception->take($socket, $local, $this->isUnix ? '' : "tcp://$peer", function () use ($socket): void {
            $this->connections--;
            // A child process may have a copy of the descriptor.
            @stream_socket_shutdown($socket, STREAM_SHUT_RDWR);
            fclose($socket);
        });
    }

    /** A new descriptor is the lowest free one, so the probe gets the number that accept() will. */
    private function hasRoom(): bool
    {
        if ($this->connections >= $this->maxConnections) {
            return false;
        }
        $probe = [@fopen(__FILE__, 'r')];
        $none = null;
        return $probe[0] !== false
            && (!$this->loop->usesSelect() || @stream_select($probe, $none, $none, 0) !== false);
    }
}
