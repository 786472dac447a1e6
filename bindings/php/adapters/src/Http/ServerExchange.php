<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use React\Promise\Deferred;
use Scope;
use Scope\AbortableExchange;
use Scope\Adapters\React\ScopedLoop;
use Scope\FinishableExchange;
use Scope\FlushableExchange;
use Scope\StreamingExchange;

use function React\Async\await;
use function strlen;

/**
 * One request, as serve() sees it. Output is held for a moment: a response that is complete by then leaves
 * in one piece with its length, and any other is streamed.
 *
 * @internal
 */
final class ServerExchange implements AbortableExchange, FinishableExchange, FlushableExchange, StreamingExchange
{
    private const HELD_BYTES = 65536;
    private const HELD_SECONDS = 0.05;

    /** How far a client may be behind before echo waits: as a rule, and while others wait for the instance. */
    private const LEAD_BYTES = 65536;
    private const HURRIED_LEAD_BYTES = 16 << 20;

    /** A client that keeps up must not keep the others from their turn. */
    private const WRITES_PER_TURN = 64;

    /**
     * Weak, or an instance would take it for something that the request has left behind.
     *
     * @var \WeakReference<Scope>|null
     */
    public ?\WeakReference $scope = null;

    /** When the request began or last wrote, or null while a deadline does not apply. */
    public ?float $activeAt = null;

    /** Of the body: the part that is being read, and how far. */
    private string $piece = '';
    private int $position = 0;

    private ?ResponseHead $head = null;
    private string $held = '';
    private ?float $heldSince = null;
    private bool $hasWaited = false;
    private bool $isCancelled = false;
    private int $lead = self::LEAD_BYTES;
    private int $writes = 0;

    /** @var Deferred<null>|null set while write() waits */
    private ?Deferred $progress = null;

    public function __construct(public readonly Response $response, private readonly ScopedLoop $loop)
    {
    }

    public function read(int $length): string
    {
        // PHP asks for 8 KiB at a time, which is too little for a visit to the spool's file.
        $body = $this->response->request->body;
        if ($body !== null && $this->position === strlen($this->piece)) {
            [$this->piece, $this->position] = [$body->peek(SpoolStore::BLOCK), 0];
            $body->skip(strlen($this->piece));
        }
        $bytes = substr($this->piece, $this->position, $length);
        $this->position += strlen($bytes);
        return $bytes;
    }

    public function start(int $status, array $headers): void
    {
        $this->head = new ResponseHead($status, $headers);
        if ($this->hasWaited) {
            $this->loop->futureTick($this->flush(...));
        }
    }

    public function write(string $bytes): bool
    {
        $response = $this->response;
        $now = $this->activeAt = Clock::now();
        if ($response->isOver) {
            $this->keepPace();
            return !$response->socket->isDeserted();
        }
        if ($response->hasBegun) {
            $response->write($bytes);
        } else {
            $this->held .= $bytes;
            $this->heldSince ??= $now;
            if (strlen($this->held) < self::HELD_BYTES && $now - $this->heldSince < self::HELD_SECONDS) {
                // Even if the client has gone: stopping a request that is nearly done would spoil its instance.
                return true;
            }
            $this->flush();
        }
        $this->keepPace();
        // A client that leaves the moment it has all of its answer has not aborted.
        return $response->socket->isOpen || $response->wasSentWhole;
    }

    public function flush(): void
    {
        if ($this->head !== null && !$this->response->hasBegun) {
            [$bytes, $this->held] = [$this->held, ''];
            $this->response->begin($this->head, $bytes, isWhole: false);
        }
    }

    public function finish(): void
    {
        $this->activeAt = null;
        if ($this->head === null || ($this->isCancelled && $this->response->hasBegun)) {
            $this->response->fail(500, 'Internal Server Error');
        } elseif ($this->response->hasBegun) {
            $this->response->end();
        } else {
            $this->response->begin($this->head, $this->held, isWhole: true);
            $this->held = '';
        }
    }

    /** What is still held leaves as it would from php-fpm. */
    public function abort(): void
    {
        if ($this->response->hasBegun) {
            $this->response->fail(500, 'Internal Server Error');
        }
    }

    public function sleep(float $seconds): void
    {
        Interleaving::sleep($seconds);
    }

    /** The handler is suspended for the first time. From now on output is held only until the loop's next turn. */
    public function noteWait(): void
    {
        $this->hasWaited = true;
        if ($this->head !== null) {
            $this->loop->futureTick($this->flush(...));
        }
    }

    /** How long the request has done nothing for its client. A wait for that client does not count. */
    public function secondsSilent(): float
    {
        return $this->activeAt === null || $this->progress !== null ? 0.0 : Clock::now() - $this->activeAt;
    }

    public function cancel(\Throwable $reason): void
    {
        $scope = $this->scope?->get();
        if ($scope !== null && !$this->isCancelled) {
            $this->isCancelled = true;
            // A response that is cut must not end like a whole one, whatever the handler still prints.
            $this->flush();
            if ($this->response->hasBegun) {
                $this->finish();
            }
            Scope\cancel($scope, $reason);
            $this->wake();
        }
    }

    public function isCancelled(): bool
    {
        return $this->isCancelled;
    }

    /** Other requests wait for this one's place, which a slow client must not keep it from giving up. */
    public function hurry(int $spoolBytes): void
    {
        if ($this->progress === null) {
            return;
        }
        $socket = $this->response->socket;
        $socket->flush();
        if ($this->lead === self::LEAD_BYTES) {
            $this->lead = max(self::LEAD_BYTES + 1, min(self::HURRIED_LEAD_BYTES, intdiv($spoolBytes, 4)));
            $this->wake();
        } elseif ($socket->secondsBehind() > Connections::STALLED_SECONDS) {
            $socket->close();
        }
    }

    private function keepPace(): void
    {
        $socket = $this->response->socket;
        $isBehind = !$this->response->isOver && $socket->unsent?->size() >= $this->lead;
        // A loop callback cannot wait, so its output is spooled.
        if ((!$isBehind && ++$this->writes < self::WRITES_PER_TURN) || !$this->maySuspend()) {
            return;
        }
        $this->writes = 0;
        $progress = $this->progress = new Deferred();
        $wake = static fn () => $progress->resolve(null);
        $isBehind ? $socket->whenSent($wake) : $this->loop->futureTick($wake);
        try {
            await($progress->promise());
        } finally {
            $this->progress = null;
            $this->activeAt = Clock::now();
        }
    }

    private function maySuspend(): bool
    {
        return !Interleaving::isForbidden() && $this->loop->canSuspend();
    }

    private function wake(): void
    {
        $progress = $this->progress;
        if ($progress !== null) {
            $this->loop->futureTick(static fn () => $progress->resolve(null));
        }
    }
}
