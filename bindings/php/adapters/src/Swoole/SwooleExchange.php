<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Closure;
use Scope\AbortableExchange;
use Scope\FinishableExchange;
use Scope\FlushableExchange;
use Scope\StreamingExchange;
use Scope\SwooleResponse;
use Swoole\Coroutine;
use Swoole\Timer;

/**
 * One request of Swoole's. A short response leaves in one piece with its length; one that is long or
 * flushed is streamed.
 *
 * @internal
 */
final class SwooleExchange extends SwooleResponse implements
    AbortableExchange,
    FinishableExchange,
    FlushableExchange,
    StreamingExchange
{
    private const WATCH_MILLISECONDS = 250;

    private ?string $body = null;
    private int $position = 0;

    public function read(int $length): string
    {
        $piece = substr($this->body ??= (string) $this->request->getContent(), $this->position, $length);
        $this->position += strlen($piece);
        return $piece;
    }

    /** Called only for what is too much to hold. */
    public function write(string $bytes): bool
    {
        $this->held .= $bytes;
        $this->flush();
        return $this->server->exist($this->response->fd);
    }

    public function flush(): void
    {
        if ($this->isHead() || !$this->allowsBody()) {
            $this->finish();
            $this->isStreaming = true;
        } elseif ($this->request->server['server_protocol'] === 'HTTP/1.0') {
            $this->sendUnchunked();
        } elseif ($this->held !== '') {
            [$bytes, $this->held, $this->isStreaming] = [$this->held, '', true];
            $this->stream(fn () => $this->response->write($bytes));
        } elseif (!$this->isStreaming) {
            $this->isStreaming = true;
            // Swoole sends the head, and then warns that there is no chunk.
            @$this->response->write('');
        }
    }

    public function sleep(float $seconds): void
    {
        Coroutine::sleep(max($seconds, 0.001));
    }

    public function finish(): void
    {
        if ($this->isOver) {
            $this->held = '';
            return;
        }
        $this->isOver = true;
        if (!$this->allowsBody()) {
            // Otherwise Swoole adds a length of 0, which a cache may take from a 304 for that of its copy.
            $this->response->header['Content-Length'] = '';
            $this->response->end();
        } elseif (!$this->isStreaming) {
            $this->response->end($this->held);
        } elseif ($this->response->isWritable() && $this->server->exist($this->response->fd)) {
            $this->stream($this->response->end(...));
        } else {
            $this->server->close($this->response->fd);
        }
    }

    /** What is still held leaves as it would from php-fpm. */
    public function abort(): void
    {
        if ($this->isStreaming && !$this->isOver) {
            $this->isOver = true;
            // Otherwise Swoole sends the last chunk when the response is freed.
            $this->response->isWritable() && $this->response->detach();
            $this->server->close($this->response->fd);
        }
    }

    /** Unless the response is over: answers with an error, or lets the client see that it is cut short. */
    public function fail(int $status): void
    {
        $this->abort();
        if (!$this->isOver) {
            $this->start($status, ['Content-Type: text/plain']);
            $message = $status === 503 ? "Service Unavailable\n" : "Internal Server Error\n";
            $this->held = $this->isHead() ? '' : $message;
            $this->finish();
        }
    }

    protected function conclude(?\Throwable $error): void
    {
        if ($error === null) {
            $this->finish();
        } else {
            error_log("Scope\\serve() failed: $error");
            $this->fail(500);
        }
    }

    private function isHead(): bool
    {
        return $this->request->server['request_method'] === 'HEAD';
    }

    private function allowsBody(): bool
    {
        return $this->status >= 200 && $this->status !== 204 && $this->status !== 304;
    }

    /** Swoole streams only in chunks, which HTTP/1.0 lacks. The end of the connection ends this body. */
    private function sendUnchunked(): void
    {
        [$bytes, $this->held] = [$this->held, ''];
        if (!$this->isStreaming) {
            $this->isStreaming = true;
            $head = "HTTP/1.0 $this->status \r\n";
            foreach ($this->response->header as $name => $values) {
                foreach (array_diff((array) $values, ['']) as $value) {
                    $head .= "$name: $value\r\n";
                }
            }
            $bytes = "$head\r\n$bytes";
            $this->response->detach();
        }
        if ($bytes !== '') {
            $this->stream(fn () => $this->server->send($this->response->fd, $bytes));
        }
    }

    /**
     * In SWOOLE_BASE mode, a send that waits for room goes back to waiting when the client leaves, and for good.
     *
     * @param Closure(): bool $send
     */
    private function stream(Closure $send): void
    {
        [$server, $fd, $sender] = [$this->server, $this->response->fd, Coroutine::getCid()];
        $watch = Timer::tick(self::WATCH_MILLISECONDS, static fn () => $server->exist($fd) || Coroutine::cancel($sender));
        try {
            $send() || $server->close($fd, true);
        } finally {
            Timer::clear($watch);
        }
    }
}
