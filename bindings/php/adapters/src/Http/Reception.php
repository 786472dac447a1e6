<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use React\Socket\Connection as Accepted;

/**
 * A server's listener for "connection". It needs only the socket, so a Listener that has no other listener makes no
 * connection of ReactPHP's, which would cost half as much as a small request.
 *
 * @internal
 */
final class Reception
{
    /** @param Closure(): void $onArrival */
    public function __construct(private readonly Connections $connections, private readonly Closure $onArrival)
    {
    }

    public function __invoke(Accepted $accepted): void
    {
        // An earlier listener may have turned it away.
        if ($accepted->isReadable()) {
            $accepted->pause();
            assert(is_resource($accepted->stream));
            [$local, $remote] = [$accepted->getLocalAddress(), $accepted->getRemoteAddress()];
            $socket = $this->take($accepted->stream, (string) $local, (string) $remote, $accepted->close(...));
            $accepted->on('close', $socket->close(...));
        }
    }

    /**
     * @param resource $stream it must not block, or buffer what it reads
     * @param string $local a URI, as $remote is
     * @param Closure(): mixed $close
     */
    public function take($stream, string $local, string $remote, Closure $close): Socket
    {
        $connection = new Connection($stream, CgiVariables::ofConnection($local, $remote), $close, $this->connections);
        $this->connections->add($connection);
        ($this->onArrival)();
        return $connection->socket;
    }
}
