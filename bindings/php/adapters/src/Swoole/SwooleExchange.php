<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Scope\AbortableExchange;
use Scope\FinishableExchange;
use Scope\FlushableExchange;
use Swoole\Coroutine;
use Swoole\Http\Request;
use Swoole\Http\Response;
use Swoole\Http\Server;

use function explode;
use function ltrim;
use function strlen;
use function strtolower;

/**
 * One request of Swoole's. A short response leaves in one piece with its length; one that is long or
 * flushed is streamed.
 *
 * @internal
 */
final class SwooleExchange implements AbortableExchange, FinishableExchange, FlushableExchange
{
    private const HELD_BYTES = 65536;

    /** @var string[]|null */
    private static ?array $lastHeaders = null;

    /** @var array<string, string|list<string>> */
    private static array $lastFields = [];

    private ?string $body = null;
    private int $position = 0;
    private int $status = 200;
    private string $held = '';
    private bool $isStreaming = false;
    private bool $isOver = false;

    public function __construct(private Server $server, private Request $request, private Response $response)
    {
    }

    public function read(int $length): string
    {
        $piece = substr($this->body ??= (string) $this->request->getContent(), $this->position, $length);
        $this->position += strlen($piece);
        return $piece;
    }

    public function start(int $status, array $headers): void
    {
        // Most responses have the same headers as the one before.
        if ($headers !== self::$lastHeaders) {
            [self::$lastHeaders, self::$lastFields] = [$headers, self::fieldsOf($headers)];
        }
        $this->response->header = self::$lastFields;
        if (isset(self::$lastFields['Content-Length']) && !$this->isHead()) {
            // Swoole frames the body.
            unset($this->response->header['Content-Length']);
        }
        if ($status !== 200) {
            $this->response->status($this->status = $status);
        }
    }

    public function write(string $bytes): bool
    {
        $this->held .= $bytes;
        if (strlen($this->held) >= self::HELD_BYTES || $this->isStreaming) {
            $this->flush();
            return $this->server->exist($this->response->fd);
        }
        return true;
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
            $this->response->write($bytes) || $this->server->close($this->response->fd, true);
        }
    }

    public function sleep(float $seconds): void
    {
        Coroutine::sleep(max($seconds, 0.001));
    }

    public function finish(): void
    {
        $bytes = $this->held;
        $this->held = '';
        if ($this->isOver) {
            return;
        }
        $this->isOver = true;
        if (!$this->isStreaming) {
            $this->response->end($this->status === 200 || $this->allowsBody() ? $bytes : '');
        } elseif ($this->response->isWritable() && $this->server->exist($this->response->fd)) {
            $this->response->end();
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

    /**
     * @param string[] $headers
     * @return array<string, string|list<string>>
     */
    private static function fieldsOf(array $headers): array
    {
        $fields = [];
        foreach ($headers as $line) {
            [$name, $value] = explode(':', $line, 2) + [1 => null];
            $name = match ($value === null ? '' : strtolower($name)) {
                '', 'transfer-encoding' => null,
                'content-length' => 'Content-Length',
                'content-type' => 'Content-Type',
                default => $name,
            };
            if ($name !== null) {
                $fields[$name] = isset($fields[$name]) ? [...(array) $fields[$name], ltrim($value)] : ltrim($value);
            }
        }
        // An empty one keeps Swoole from adding its own.
        $fields['Content-Type'] ??= '';
        return $fields;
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
        if ($bytes !== '' && !$this->server->send($this->response->fd, $bytes)) {
            $this->server->close($this->response->fd, true);
        }
    }
}
