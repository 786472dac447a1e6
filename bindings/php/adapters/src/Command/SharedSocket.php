<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

use Scope\Adapters\Http\Listener;

/**
 * The socket that all workers accept from. The supervisor holds it, so clients wait while no worker does.
 *
 * @internal
 */
final class SharedSocket
{
    /** @var resource */
    public readonly mixed $stream;
    public readonly string $url;
    private ?string $path = null;

    public function __construct(string $address, int $mode)
    {
        // A later chmod() would leave a moment in which others could connect.
        $mask = umask(~$mode & 0777);
        try {
            $this->stream = Listener::bind($address);
        } finally {
            umask($mask);
        }
        $name = (string) stream_socket_get_name($this->stream, false);
        $this->path = str_starts_with($address, 'unix:') ? $name : null;
        $this->url = $this->path === null ? "http://$name" : "unix:$name";
    }

    public function hasWaitingClient(): bool
    {
        [$readable, $none] = [[$this->stream], null];
        return @stream_select($readable, $none, $none, 0) === 1;
    }

    /** Refuses new clients, although the workers still hold the socket. */
    public function stopListening(): void
    {
        if ($this->path !== null) {
            @unlink($this->path);
            $this->path = null;
        }
        stream_socket_shutdown($this->stream, STREAM_SHUT_RDWR);
    }
}
