<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/** A line for each response: the "combined" format of nginx and Apache, and then the seconds that it took. */
final class AccessLog
{
    /** @var resource */
    private $stream;

    /** @param string|resource $destination a file to append to, or an open stream */
    public function __construct(mixed $destination)
    {
        $stream = is_string($destination) ? @fopen($destination, 'ae') : $destination;
        if (is_string($destination) && $stream === false) {
            throw new \RuntimeException("Cannot open the access log $destination for writing");
        }
        $this->stream = is_resource($stream) ? $stream : throw new \TypeError('The log must be a path or a stream');
    }

    /** @internal */
    public function record(Request $request, int $status, int $bodyBytes): void
    {
        $variables = $request->variables;
        $line = isset($variables['REQUEST_METHOD'])
            ? "$variables[REQUEST_METHOD] $variables[REQUEST_URI] $variables[SERVER_PROTOCOL]"
            : '-';
        // One write, so that the lines of workers that share the file do not mix.
        @fwrite($this->stream, sprintf(
            "%s - - [%s +0000] \"%s\" %d %d \"%s\" \"%s\" %.3F\n",
            $variables['REMOTE_ADDR'] ?: '-',
            gmdate('d/M/Y:H:i:s'),
            self::escape($line),
            $status,
            $bodyBytes,
            self::escape($variables['HTTP_REFERER'] ?? '-'),
            self::escape($variables['HTTP_USER_AGENT'] ?? '-'),
            Clock::now() - $request->receivedAt,
        ));
    }

    /** A client's text cannot end its field or its line, or speak to a terminal. */
    private static function escape(string $text): string
    {
        return (string) preg_replace_callback(
            '/[^ -~]|["\\\\]/',
            static fn (array $byte): string => sprintf('\x%02X', ord($byte[0])),
            $text,
        );
    }
}
