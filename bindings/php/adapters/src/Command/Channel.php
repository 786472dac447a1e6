<?php

declare(strict_types=1);

namespace Scope\Adapters\Command;

/**
 * One end of the socket between the supervisor and a worker. A message is a line of words.
 *
 * @internal
 */
final class Channel
{
    public const SOCKET_DESCRIPTOR = 3;
    public const DESCRIPTOR = 4;

    public const SERVE = 'serve';
    public const RESIZE = 'resize';
    public const SHED = 'shed';
    public const DRAIN = 'drain';

    public bool $isOpen = true;
    private string $unread = '';

    /** @param resource $stream */
    public function __construct(public readonly mixed $stream)
    {
        stream_set_blocking($stream, false);
        stream_set_read_buffer($stream, 0);
    }

    /** It never waits. Only a worker's reports can fill the socket, and the next one says all that a lost one did. */
    public function send(string|int ...$words): void
    {
        @fwrite($this->stream, implode(' ', $words) . "\n");
    }

    /** @return list<non-empty-list<string>> */
    public function receive(): array
    {
        $bytes = (string) @fread($this->stream, 65536);
        $this->isOpen = $bytes !== '' || !feof($this->stream);
        $lines = explode("\n", $this->unread . $bytes);
        $this->unread = array_pop($lines);
        return array_map(static fn (string $line): array => explode(' ', $line), $lines);
    }
}
