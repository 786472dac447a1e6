<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use function strlen;
use function substr;

/**
 * Frames the answer to one request, so that its client always knows where it ends and whether it is whole.
 *
 * @internal
 */
final class Response
{
    public readonly Socket $socket;
    public bool $hasBegun = false;

    /** From then on the connection may be the next request's, however long the script goes on. */
    public bool $isOver = false;

    /** Whether the last byte of its declared length went to a client that was still there. */
    public bool $wasSentWhole = false;

    private int $status = 0;
    private int $bodyBytes = 0;
    private bool $keepsAlive = false;
    private bool $isChunked = false;

    /** How much of the body's length is still to be written, if it has one. */
    private ?int $owed = null;

    public function __construct(public readonly Request $request, private readonly Connection $connection)
    {
        $this->socket = $connection->socket;
    }

    /** Sends the head and the first bytes of the body together. */
    public function begin(ResponseHead $head, string $bytes, bool $isWhole): void
    {
        $this->hasBegun = true;
        $this->status = $status = $head->status;
        $variables = $this->request->variables;
        $isOld = ($variables['SERVER_PROTOCOL'] ?? '') === 'HTTP/1.0';
        $length = $head->length;
        if ($status < 200 || $status === 204) {
            [$length, $this->owed] = [null, 0];
        } elseif ($status === 304 || ($variables['REQUEST_METHOD'] ?? '') === 'HEAD') {
            $this->owed = 0;
        } else {
            $this->owed = $length = $isWhole ? strlen($bytes) : $length;
        }
        $this->isChunked = $this->owed === null && !$isOld;
        $this->keepsAlive = $this->request->keepsAlive && !$head->asksToClose && $status >= 200
            && ($this->owed !== null || $this->isChunked) && $this->connection->all->grantKeepAlive();

        $framing = $length === null ? '' : "Content-Length: $length\r\n";
        if ($this->isChunked) {
            $framing = "Transfer-Encoding: chunked\r\n";
        }
        if (!$this->keepsAlive || $isOld) {
            $framing .= $this->keepsAlive ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
        }
        $this->write($bytes, $head->format($framing));
    }

    public function write(string $bytes, string $head = ''): void
    {
        if ($this->isOver) {
            return;
        }
        if ($this->owed !== null) {
            $bytes = substr($bytes, 0, $this->owed);
            $this->owed -= strlen($bytes);
        }
        $this->bodyBytes += strlen($bytes);
        if ($this->isChunked && $bytes !== '') {
            $bytes = dechex(strlen($bytes)) . "\r\n$bytes\r\n";
        }
        $this->socket->send($head . $bytes);
        if ($this->owed === 0) {
            $this->wasSentWhole = $this->socket->isOpen;
            $this->conclude($this->keepsAlive);
        }
    }

    /** Ends a response that has begun. One that is short of its length ends with the connection. */
    public function end(): void
    {
        if (!$this->isOver) {
            if ($this->isChunked) {
                $this->socket->send("0\r\n\r\n");
            }
            $this->conclude($this->keepsAlive && $this->isChunked);
        }
    }

    /**
     * Answers with an error or, when it is too late for that, lets the client see that the response is cut short.
     *
     * @param list<string> $headers
     */
    public function fail(int $status, string $message, array $headers = []): void
    {
        if (!$this->hasBegun) {
            $headers = ['Content-Type: text/plain; charset=utf-8', 'Connection: close', ...$headers];
            $this->begin(new ResponseHead($status, $headers), "$message\n", isWhole: true);
        } elseif (!$this->isOver) {
            $this->conclude(false);
        }
    }

    private function conclude(bool $keepsAlive): void
    {
        $this->isOver = true;
        $all = $this->connection->all;
        $all->answered++;
        $all->accessLog?->record($this->request, $this->status, $this->bodyBytes);
        $this->connection->responseEnded($keepsAlive);
    }
}
