<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Psr\Http\Message\StreamInterface;
use React\Stream\ReadableStreamInterface;

/**
 * Turns the events of a request's body into reads, in bounded memory.
 *
 * @internal
 */
final class RequestBody
{
    private const READ_AHEAD = 65536;

    /** Null once nothing more will arrive. */
    private ?ReadableStreamInterface $stream = null;
    private string $buffer = '';
    private int $received = 0;

    /** @var array{string, int}|null the message and status of a BrokenRequest */
    private ?array $fault = null;

    public function __construct(StreamInterface $body, private readonly Client $client, private readonly int $limit)
    {
        $size = $body->getSize();
        if ($size === 0) {
            return;
        }
        assert($body instanceof ReadableStreamInterface);
        $this->stream = $body;
        $body->on('data', $this->receive(...));
        $body->on('end', $this->end(...));
        $body->on('close', fn () => $this->end(['The request body is malformed or cut short', 400]));
        if ($size < 0) {
            $this->end(['Content-Length is negative', 400]);
        }
        $this->enforceLimit($size ?? 0);
    }

    /** Whether every byte has left the connection, so that the next request can follow. */
    public function isComplete(): bool
    {
        return $this->stream === null && $this->fault === null;
    }

    /** @throws BrokenRequest */
    public function check(): void
    {
        if ($this->fault !== null) {
            throw new BrokenRequest(...$this->fault);
        }
    }

    /** @throws BrokenRequest rather than let half a form pass for a whole one */
    public function read(int $length): string
    {
        while ($this->buffer === '' && $this->stream !== null) {
            $this->stream->resume();
            $this->client->awaitProgress();
        }
        $this->check();
        $bytes = substr($this->buffer, 0, $length);
        $this->buffer = substr($this->buffer, $length);
        return $bytes;
    }

    /** Takes what the application left unread, which would otherwise be parsed as the next request. */
    public function discard(): void
    {
        while ($this->stream !== null) {
            $this->buffer = '';
            $this->stream->resume();
            $this->client->awaitProgress();
        }
    }

    private function receive(string $bytes): void
    {
        $this->enforceLimit($this->received += strlen($bytes));
        if ($this->stream === null) {
            return;
        }
        $this->buffer .= $bytes;
        if (strlen($this->buffer) >= self::READ_AHEAD) {
            $this->stream->pause();
        }
        $this->client->wake();
    }

    private function enforceLimit(int $size): void
    {
        if ($size > $this->limit) {
            $this->end(["The request body is larger than $this->limit bytes", 413]);
        }
    }

    /** @param array{string, int}|null $fault */
    private function end(?array $fault = null): void
    {
        if ($this->stream !== null) {
            $this->stream = null;
            $this->fault = $fault;
            $this->client->wake();
        }
    }
}
