<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use React\Http\Io\ChunkedDecoder;
use React\Stream\ThroughStream;

use function ltrim;
use function str_contains;
use function strlen;
use function strpos;
use function strtolower;
use function substr;

/**
 * Collects one connection's bytes into whole requests. react/http parses the chunks.
 *
 * @internal
 */
final class RequestReader
{
    private const HEAD_BYTES = 16384;

    /** Bytes that belong to no request yet. */
    public string $input = '';

    /** The request whose head is in, and whose body is not. */
    public ?Request $incomplete = null;

    /** How much of a body with a length is still to come. */
    private int $owed = 0;

    /** Open while a chunked body is coming. */
    private ?ThroughStream $chunks = null;

    /** @param array<string, string> $variables those that every request of the connection has */
    public function __construct(
        private readonly array $variables,
        private readonly SpoolStore $store,
        private readonly int $maxBodyBytes,
    ) {
    }

    /**
     * The next request, if all of it is in.
     *
     * @throws BrokenRequest
     */
    public function next(): ?Request
    {
        $request = $this->incomplete ?? $this->readHead();
        if ($request?->body === null) {
            return $request;
        }
        try {
            $isComplete = $this->chunks === null ? $this->readCounted($request) : $this->readChunks($this->chunks);
        } catch (SpoolFailure $failure) {
            error_log("A request body was refused: {$failure->getMessage()}");
            throw new BrokenRequest('There is no room for the request body now', 503);
        }
        if (!$isComplete) {
            return null;
        }
        $this->incomplete = $this->chunks = null;
        $request->variables['CONTENT_LENGTH'] = (string) $request->bodyBytes;
        unset($request->variables['HTTP_TRANSFER_ENCODING']);
        return $request;
    }

    /** Lets go of all that has arrived, and returns as much of the request as is known. */
    public function abandon(): Request
    {
        $request = new Request($this->incomplete->variables ?? $this->variables);
        $this->incomplete?->body?->clear();
        $this->incomplete = $this->chunks = null;
        $this->input = '';
        return $request;
    }

    private function readHead(): ?Request
    {
        $input = $this->input = ltrim($this->input, "\r\n");
        $end = strpos($input, "\r\n\r\n");
        if (($end ?: strlen($input)) > self::HEAD_BYTES) {
            throw new BrokenRequest('The request headers are larger than ' . self::HEAD_BYTES . ' bytes', 431);
        }
        if ($end === false) {
            RequestHead::requestLine($input);
            return null;
        }
        $this->input = substr($input, $end + 4);
        $variables = RequestHead::variables(substr($input, 0, $end + 4), $this->variables);
        $request = new Request($variables, self::keepsAlive($variables));
        $length = RequestHead::bodyLength($variables);
        if ($length !== 0) {
            $this->incomplete = $request;
            $request->body = new Spool($this->store);
            $length === null ? $this->expectChunks($request) : $this->enforceLimit($this->owed = $length);
        }
        return $request;
    }

    /** @param array<string, string> $variables */
    private static function keepsAlive(array $variables): bool
    {
        $isDefault = $variables['SERVER_PROTOCOL'] === 'HTTP/1.1';
        if (!isset($variables['HTTP_CONNECTION'])) {
            return $isDefault;
        }
        $options = strtolower($variables['HTTP_CONNECTION']);
        return !str_contains($options, 'close') && ($isDefault || str_contains($options, 'keep-alive'));
    }

    private function expectChunks(Request $request): void
    {
        // ChunkedDecoder can stop in the middle of the trailers, and does not say where.
        $request->keepsAlive = false;
        $decoder = new ChunkedDecoder($this->chunks = new ThroughStream());
        $decoder->on('data', fn (string $bytes) => $this->addToBody($request, $bytes));
        $decoder->on('error', static fn () => throw new BrokenRequest('The chunks of the body are malformed', 400));
    }

    private function readCounted(Request $request): bool
    {
        $bytes = substr($this->input, 0, $this->owed - $request->bodyBytes);
        $this->input = substr($this->input, strlen($bytes));
        $this->addToBody($request, $bytes);
        return $request->bodyBytes === $this->owed;
    }

    private function readChunks(ThroughStream $chunks): bool
    {
        [$bytes, $this->input] = [$this->input, ''];
        $chunks->write($bytes);
        return !$chunks->isWritable();
    }

    private function addToBody(Request $request, string $bytes): void
    {
        $this->enforceLimit($request->bodyBytes += strlen($bytes));
        $request->body?->append($bytes);
    }

    private function enforceLimit(int $size): void
    {
        if ($size > $this->maxBodyBytes) {
            throw new BrokenRequest("The request body is larger than $this->maxBodyBytes bytes", 413);
        }
    }
}
