<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;

/**
 * The turns of one client: a whole request comes in, its whole response goes out, and only then is the
 * next request looked at.
 *
 * @internal
 */
final class Connection
{
    public readonly Socket $socket;
    private readonly RequestReader $reader;

    /** From a request's last byte until its response has left. */
    private bool $isAnswering = false;

    /** The last response has left, and what the client still sends is dropped. */
    private bool $isLingering = false;

    /** How many requests it has begun, and when the last came. */
    private int $requests = 0;
    private float $askedAt = 0.0;

    /**
     * @param resource $stream
     * @param array<string, string> $variables those that each of its requests has
     * @param Closure(): mixed $closeStream
     */
    public function __construct(
        $stream,
        array $variables,
        private readonly Closure $closeStream,
        public readonly Connections $all,
    ) {
        $this->socket = new Socket($stream, $all->loop, $all->store, $all->clientTimeout, $this);
        $this->reader = new RequestReader($variables, $all->store, $all->maxBodyBytes);
        $this->awaitClient();
    }

    /** Whether nothing is lost by closing it. */
    public function isIdle(): bool
    {
        return !$this->isAnswering && $this->reader->input === '' && $this->reader->incomplete === null;
    }

    /** Whether its first request is still to come. */
    public function isNew(): bool
    {
        return $this->requests === 0;
    }

    public function wasReusedSince(float $time): bool
    {
        return $this->requests > 1 && ($this->isAnswering || $this->askedAt > $time) && !$this->isLingering;
    }

    /** The body that is coming in, or the output that is going out. */
    public function transfer(): ?Spool
    {
        return $this->socket->unsent ?? $this->reader->incomplete?->body;
    }

    /** Takes the socket's bytes; '' may mean that they have ended. */
    public function receive(string $bytes): void
    {
        if ($this->isLingering) {
            $this->closeIfEnded();
        } elseif ($this->isAnswering) {
            $this->reader->input .= $bytes;
            if ($bytes !== '') {
                $this->socket->stopReading();
            }
        } else {
            $hadHead = $this->reader->incomplete !== null;
            $wasIdle = $this->reader->input === '' && !$hadHead;
            $this->reader->input .= $bytes;
            if (!$this->answerNext()) {
                $this->noteProgress(strlen($bytes), $wasIdle, $hadHead);
            }
        }
    }

    /** The response's last byte is with the socket. */
    public function responseEnded(bool $keepsAlive): void
    {
        if ($this->socket->unsent !== null) {
            $this->all->setTransferring($this, true);
            $this->socket->whenSent(function () use ($keepsAlive): void {
                $this->all->setTransferring($this, false);
                $this->responseEnded($keepsAlive);
            });
        } elseif (!$this->socket->isOpen) {
            return;
        } elseif (!$keepsAlive) {
            $this->linger();
        } elseif ($this->reader->input === '' && !$this->socket->hasEnded) {
            $this->awaitClient();
        } else {
            // Not from here: the last handler may still be running, and other clients get their turn.
            $this->all->loop->futureTick($this->takeUpPipelined(...));
        }
    }

    /** Called by the socket. */
    public function closed(): void
    {
        $this->reader->abandon();
        ($this->closeStream)();
        $this->all->forget($this);
    }

    private function awaitClient(): void
    {
        $this->isAnswering = false;
        $this->socket->awaitedSince = Clock::now();
        $this->socket->startReading();
    }

    private function takeUpPipelined(): void
    {
        if ($this->socket->isOpen) {
            $this->isAnswering = false;
            if (!$this->answerNext()) {
                $this->awaitClient();
                $this->noteProgress(0, false, false);
            }
        }
    }

    /** @return bool false if more bytes are needed */
    private function answerNext(): bool
    {
        try {
            $request = $this->reader->next();
            if ($request === null && $this->socket->hasEnded && !$this->isIdle()) {
                throw new BrokenRequest('The request is cut short', 400);
            }
        } catch (BrokenRequest $error) {
            $this->beginResponse($this->reader->abandon())->fail($error->getCode(), $error->getMessage());
            return true;
        }
        if ($request !== null) {
            ($this->all->answer)($this->beginResponse($request));
        }
        return $request !== null;
    }

    private function beginResponse(Request $request): Response
    {
        $this->isAnswering = true;
        $this->requests++;
        $this->askedAt = $request->receivedAt;
        $this->socket->awaitedSince = null;
        $this->all->setTransferring($this, false);
        return new Response($request, $this);
    }

    /** A head has the timeout from its first byte to its last. A body earns more time as it comes. */
    private function noteProgress(int $bytes, bool $wasIdle, bool $hadHead): void
    {
        $request = $this->reader->incomplete;
        if ($hadHead) {
            $this->socket->creditProgress($bytes);
        } elseif ($request !== null) {
            $this->socket->awaitedSince = Clock::now();
            $this->all->setTransferring($this, true);
            $expectation = strtolower($request->variables['HTTP_EXPECT'] ?? '');
            if ($expectation === '100-continue' && $request->variables['SERVER_PROTOCOL'] === 'HTTP/1.1') {
                $this->socket->send("HTTP/1.1 100 Continue\r\n\r\n");
                $this->socket->whenSent(fn () => $this->isAnswering || $this->socket->awaitedSince ??= Clock::now());
            }
        } elseif ($wasIdle && !$this->isIdle()) {
            $this->socket->awaitedSince = Clock::now();
        }
        $this->closeIfEnded();
    }

    private function linger(): void
    {
        $this->isLingering = true;
        $this->reader->input = '';
        $this->socket->endOutput();
        $this->awaitClient();
        $this->closeIfEnded();
    }

    private function closeIfEnded(): void
    {
        if ($this->socket->hasEnded) {
            $this->socket->close();
        }
    }
}
