<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use React\Http\Message\Response;
use React\Stream\ThroughStream;

/**
 * The body of a streamed response, held to the length that its headers promise.
 *
 * @internal
 */
final class ResponseStream
{
    private readonly ThroughStream $stream;
    private bool $congested = false;

    /** From then on the connection may be the next request's. */
    private bool $ended = false;

    /** How much of a declared Content-Length is still to be written. */
    private ?int $owed = null;

    /** @var array<callable> what react/http adds to the connection for each stream, and never removes */
    private array $closeListeners = [];

    /** @param Closure(ThroughStream): Response $respond sends the headers of a response with this body */
    public function __construct(
        private readonly Client $client,
        private readonly RequestBody $requestBody,
        Closure $respond,
    ) {
        $this->stream = new ThroughStream();
        $this->stream->on('drain', function (): void {
            $this->congested = false;
            $this->client->wake();
        });
        $earlier = (array) $client->connection->listeners('close');
        $response = $respond($this->stream);
        foreach ((array) $client->connection->listeners('close') as $listener) {
            if (is_callable($listener) && !in_array($listener, $earlier, true)) {
                $this->closeListeners[] = $listener;
            }
        }
        if ($response->hasHeader('Content-Length')) {
            $this->owed = max(0, (int) $response->getHeaderLine('Content-Length'));
        }
    }

    public function isCongested(): bool
    {
        return $this->congested && !$this->ended;
    }

    public function write(string $bytes): void
    {
        if ($this->owed !== null) {
            $bytes = substr($bytes, 0, $this->owed);
            $this->owed -= strlen($bytes);
        }
        if ($bytes !== '') {
            $this->congested = !$this->stream->write($bytes);
        }
        // The client has its answer and may send the next request, however long the script goes on.
        if ($this->owed === 0 && $this->requestBody->isComplete()) {
            $this->end();
        }
    }

    /** Lets the client see that the response is cut short. */
    public function abort(): void
    {
        if (!$this->ended) {
            $this->client->connection->end();
            $this->client->beginWait();
        }
    }

    public function end(): void
    {
        if ($this->ended) {
            return;
        }
        if ($this->owed > 0) {
            $this->abort();
        }
        $this->ended = true;
        $this->client->wake();
        $this->stream->end();
        foreach ($this->closeListeners as $listener) {
            $this->client->connection->removeListener('close', $listener);
        }
        $this->client->beginWait();
    }
}
