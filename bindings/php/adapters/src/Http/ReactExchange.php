<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use React\Http\Message\Response;
use React\Promise\Deferred;
use React\Promise\PromiseInterface;
use React\Stream\ThroughStream;
use Scope\Adapters\React\ScopedLoop;
use Scope\Exchange;

use function React\Async\await;

/**
 * One request of react/http. Output is held until the loop's next turn: a response that is complete
 * by then leaves in one piece with its length, and any other is streamed.
 *
 * @internal
 */
final class ReactExchange implements Exchange
{
    private const HELD_BYTES = 65536;

    private int $status = 500;

    /** @var array<string, list<string>> */
    private array $headers = [];
    private string $held = '';
    private bool $isFinishing = false;

    /** Set once the status and headers are final. */
    private ?Response $response = null;
    private ?ResponseStream $stream = null;

    /** @var Deferred<Response>|null */
    private ?Deferred $pending = null;

    public function __construct(
        private readonly RequestBody $body,
        private readonly Client $client,
        private readonly ScopedLoop $loop,
        private readonly bool $isHead,
    ) {
    }

    public function read(int $length): string
    {
        return $this->body->read($length);
    }

    public function start(int $status, array $headers): void
    {
        $this->status = $status;
        $spellings = [];
        foreach ($headers as $line) {
            $field = explode(':', $line, 2);
            if (isset($field[1])) {
                $name = $spellings[strtolower($field[0])] ??= $field[0];
                $this->headers[$name][] = trim($field[1], " \t");
            }
        }
        $this->loop->futureTick($this->beginStreaming(...));
    }

    public function write(string $bytes): bool
    {
        if ($this->response === null) {
            $this->held .= $bytes;
        } else {
            $this->stream?->write($bytes);
        }
        // A loop callback cannot wait, so its output queues up.
        while ($this->isCongested() && $this->client->connection->isWritable() && $this->loop->canSuspend()) {
            $this->client->awaitProgress();
        }
        return $this->client->connection->isWritable();
    }

    public function sleep(float $seconds): void
    {
        if (!$this->loop->canSuspend()) {
            throw new \LogicException('A loop callback cannot wait for a session: wrap it in React\Async\async()');
        }
        $elapsed = new Deferred();
        $this->loop->addTimer($seconds, static fn () => $elapsed->resolve(null));
        await($elapsed->promise());
    }

    /** @return Response|PromiseInterface<Response> */
    public function response(): Response|PromiseInterface
    {
        return $this->response ?? ($this->pending ??= new Deferred())->promise();
    }

    /** Ends the response after serve() has returned. */
    public function finish(): void
    {
        // Nothing leaves before the body is in: on seeing an error, curl stops sending and waits.
        $this->isFinishing = true;
        $this->body->discard();
        $this->body->check();
        if ($this->response === null) {
            // PHP drops the body of a HEAD response, whose length is therefore unknown.
            $this->respond($this->isHead ? new ThroughStream() : $this->held);
            $this->client->beginWait();
        }
        $this->stream?->end();
    }

    /** Answers with an error or, when it is too late for that, lets the client see that the response is cut short. */
    public function fail(int $status, string $message): void
    {
        if ($this->stream !== null) {
            $this->stream->abort();
        } elseif ($this->response === null) {
            $this->status = $status;
            $this->headers = ['Content-Type' => ['text/plain; charset=utf-8'], 'Connection' => ['close']];
            $this->respond("$message\n");
            $this->client->beginWait();
        }
    }

    private function isCongested(): bool
    {
        return $this->stream?->isCongested() ?? strlen($this->held) >= self::HELD_BYTES;
    }

    private function beginStreaming(): void
    {
        if ($this->response !== null || $this->isFinishing) {
            return;
        }
        $held = $this->held;
        $isEmpty = $this->isHead || $this->status < 200 || $this->status === 204 || $this->status === 304;
        $hasLength = isset(array_change_key_case($this->headers)['content-length']);
        // These responses can be over while the script goes on. No request can follow an unread body.
        if (($isEmpty || $hasLength) && !$this->body->isComplete()) {
            $this->headers['Connection'] = ['close'];
        }
        $this->client->wake();
        if ($isEmpty) {
            $this->respond(new ThroughStream());
            $this->client->beginWait();
        } else {
            $this->stream = new ResponseStream($this->client, $this->body, $this->respond(...));
            $this->stream->write($held);
        }
    }

    private function respond(string|ThroughStream $body): Response
    {
        $response = new Response($this->status, $this->headers, $body);
        $this->held = '';
        $this->response = $response;
        $this->pending?->resolve($response);
        return $response;
    }
}
