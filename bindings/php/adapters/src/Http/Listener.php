<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Evenement\EventEmitter;
use React\EventLoop\TimerInterface;
use React\Socket\Connection;
use React\Socket\ServerInterface;
use Scope\Adapters\React\ScopedLoop;

/**
 * A TCP socket that leaves clients in the kernel's queue while there is no room for them. ReactPHP's
 * own accepts without limit, and one descriptor past 1023 stops stream_select() for everybody.
 */
final class Listener extends EventEmitter implements ServerInterface
{
    private const BACKLOG = 4096;
    private const RETRY_SECONDS = 0.005;

    /** @var resource */
    private $socket;
    private readonly ScopedLoop $loop;
    private ?TimerInterface $retry = null;
    private int $connections = 0;

    /** @param string $address such as 127.0.0.1:8080; port 0 takes a free one */
    public function __construct(string $address = '127.0.0.1:8080', private readonly int $maxConnections = 256)
    {
        if ($maxConnections < 1) {
            throw new \ValueError('$maxConnections must be at least 1');
        }
        // PHP would take "host:http" for port 0, and port 70000 for 4464.
        if (preg_match('/^.+:(\d{1,5})$/D', $address, $match) !== 1 || (int) $match[1] > 65535) {
            throw new \ValueError("The address must be HOST:PORT, not \"$address\"");
        }
        $this->loop = ScopedLoop::install();
        $context = stream_context_create(['socket' => ['backlog' => self::BACKLOG, 'tcp_nodelay' => true]]);
        $this->socket = @stream_socket_server("tcp://$address", error_message: $reason, context: $context)
            ?: throw new \RuntimeException("Cannot listen on $address: $reason");
        stream_set_blocking($this->socket, false);
        $this->resume();
    }

    public function getAddress(): ?string
    {
        return is_resource($this->socket) ? 'tcp://' . stream_socket_get_name($this->socket, false) : null;
    }

    public function pause(): void
    {
        $this->loop->removeReadStream($this->socket);
        if ($this->retry !== null) {
            $this->loop->cancelTimer($this->retry);
            $this->retry = null;
        }
    }

    public function resume(): void
    {
        if (is_resource($this->socket)) {
            $this->loop->addReadStream($this->socket, $this->accept(...));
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

    private function accept(): void
    {
        $this->pause();
        while ($this->connections < $this->maxConnections && $this->canWatchNextDescriptor()) {
            $socket = @stream_socket_accept($this->socket, 0);
            if ($socket === false) {
                $this->resume();
                return;
            }
            $this->connections++;
            $connection = new Connection($socket, $this->loop);
            $connection->on('close', fn () => $this->connections--);
            $this->emit('connection', [$connection]);
        }
        $this->retry = $this->loop->addTimer(self::RETRY_SECONDS, $this->accept(...));
    }

    /** A new descriptor is the lowest free one, so the probe gets the number that accept() will. */
    private function canWatchNextDescriptor(): bool
    {
        $probe = [@fopen(__FILE__, 'r')];
        $none = null;
        return $probe[0] !== false
            && (!$this->loop->usesSelect() || @stream_select($probe, $none, $none, 0) !== false);
    }
}
