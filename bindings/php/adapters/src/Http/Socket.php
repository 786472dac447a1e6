<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use Scope\Adapters\React\ScopedLoop;

use function fread;
use function fwrite;
use function strlen;

/**
 * The bytes to and from one client, and how long it has kept the server waiting. ReactPHP's streams
 * would send only at the loop's next turn, buffer without bound, and take a half-close for the end.
 *
 * @internal
 */
final class Socket
{
    private const READ_BYTES = 16384;
    private const BODY_READ_BYTES = SpoolStore::BLOCK;
    private const READS_PER_TURN = 16;

    /** A client that moves fewer bytes a second falls behind, and is dropped in the end. */
    private const SLOWEST_RATE = 500;

    public bool $isOpen = true;

    /** Whether the client has sent its last byte. It may still be reading. */
    public bool $hasEnded = false;

    /** What the kernel has not taken yet, or null if there is nothing. */
    public ?Spool $unsent = null;

    /** When the server began to wait for this client, or null while the next move is the server's. */
    public ?float $awaitedSince = null;

    private bool $isReading = false;

    /** feof() can move a record from the kernel into TLS's buffer, and then no event announces it. */
    private bool $wasPeekedAt = false;

    /** @var list<Closure(): mixed> */
    private array $whenSent = [];

    /** @param resource $stream */
    public function __construct(
        private $stream,
        private readonly ScopedLoop $loop,
        private readonly SpoolStore $store,
        private readonly float $timeout,
        private ?Connection $owner,
    ) {
    }

    public function secondsBehind(): float
    {
        return $this->awaitedSince === null ? 0.0 : Clock::now() - $this->awaitedSince;
    }

    public function isOverdue(): bool
    {
        return $this->secondsBehind() > $this->timeout;
    }

    public function creditProgress(int $bytes): void
    {
        if ($this->awaitedSince !== null) {
            $this->awaitedSince = min(Clock::now(), $this->awaitedSince + $bytes / self::SLOWEST_RATE);
        }
    }

    public function startReading(): void
    {
        if (!$this->isReading && !$this->hasEnded && $this->isOpen) {
            $this->isReading = true;
            $this->loop->addReadSocket($this->stream, $this->read(...));
            if ($this->wasPeekedAt) {
                $this->loop->futureTick($this->read(...));
            }
        }
    }

    public function stopReading(): void
    {
        if ($this->isReading) {
            $this->isReading = false;
            $this->loop->removeReadStream($this->stream);
        }
    }

    /** Gives the owner what has arrived, which may run a request. */
    public function read(): void
    {
        for ($reads = 0; $this->isReading && $reads < self::READS_PER_TURN; $reads++) {
            $length = $reads > 0 && $this->owner?->transfer() !== null ? self::BODY_READ_BYTES : self::READ_BYTES;
            $this->wasPeekedAt = false;
            $bytes = @fread($this->stream, $length);
            if ($bytes === false) {
                $this->close();
                return;
            }
            if ($bytes === '' && stream_get_meta_data($this->stream)['eof']) {
                $this->hasEnded = true;
                $this->stopReading();
            }
            $this->owner?->receive($bytes);
            if (strlen($bytes) < $length) {
                return;
            }
        }
    }

    /** Asks the kernel, for a script that sends nothing more and may never let the loop turn. */
    public function isDeserted(): bool
    {
        if (!$this->isOpen || $this->isOverdue()) {
            return true;
        }
        if ($this->unsent === null && !$this->wasPeekedAt) {
            $this->wasPeekedAt = true;
            $this->loop->futureTick($this->read(...));
        }
        return $this->unsent === null && feof($this->stream);
    }

    /** Sends what it can at once, and spools the rest. A client for which there is no room is dropped. */
    public function send(string $bytes): void
    {
        if ($this->unsent !== null) {
            $this->flush();
        }
        if (!$this->isOpen) {
            return;
        }
        if ($this->unsent === null) {
            $sent = @fwrite($this->stream, $bytes);
            if ($sent === strlen($bytes)) {
                return;
            }
            if ($sent === false) {
                $this->close();
                return;
            }
            $bytes = substr($bytes, $sent);
            $this->unsent = new Spool($this->store);
            $this->awaitedSince = Clock::now();
            $this->loop->addWriteStream($this->stream, $this->flush(...));
        }
        $this->spool($this->unsent, $bytes);
    }

    public function flush(): void
    {
        try {
            while (($unsent = $this->unsent) !== null) {
                $bytes = $unsent->peek();
                $sent = @fwrite($this->stream, $bytes);
                if ($sent === false) {
                    $this->close();
                    return;
                }
                $this->creditProgress($sent);
                $unsent->skip($sent);
                if ($sent < strlen($bytes)) {
                    return;
                }
                if ($unsent->size() === 0) {
                    $this->stopSending();
                }
            }
        } catch (SpoolFailure $failure) {
            $this->cutShort($failure->getMessage());
        }
    }

    /**
     * Calls back from the loop, once nothing is unsent or the socket has closed.
     *
     * @param Closure(): mixed $callback
     */
    public function whenSent(Closure $callback): void
    {
        if ($this->unsent === null) {
            $this->loop->futureTick($callback);
        } else {
            $this->whenSent[] = $callback;
        }
    }

    /** Closing with bytes unread would reset the connection, and the client could lose its answer. */
    public function endOutput(): void
    {
        @stream_socket_shutdown($this->stream, STREAM_SHUT_WR);
    }

    public function close(): void
    {
        if ($this->isOpen) {
            $this->isOpen = false;
            $this->stopReading();
            $this->stopSending();
            [$owner, $this->owner] = [$this->owner, null];
            $owner?->closed();
        }
    }

    private function spool(Spool $unsent, string $bytes): void
    {
        $limit = intdiv($this->store->capacity, 2);
        if ($this->isOverdue()) {
            $this->close();
        } elseif ($unsent->size() + strlen($bytes) > $limit) {
            $this->cutShort("its client is more than $limit bytes behind");
        } else {
            try {
                $unsent->append($bytes);
            } catch (SpoolFailure $failure) {
                $this->cutShort($failure->getMessage());
            }
        }
    }

    private function cutShort(string $reason): void
    {
        error_log("A response was cut short: $reason");
        $this->close();
    }

    private function stopSending(): void
    {
        if ($this->unsent !== null) {
            $this->unsent->clear();
            $this->unsent = $this->awaitedSince = null;
            $this->loop->removeWriteStream($this->stream);
            array_map($this->whenSent(...), array_splice($this->whenSent, 0));
        }
    }
}
