<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use GuzzleHttp\Psr7\Message;

use function count;
use function preg_match;
use function Scope\with_headers;

/**
 * Turns a request's head into CGI variables. Guzzle parses it, and what a server must refuse is refused here.
 *
 * @internal
 */
final class RequestHead
{
    private const REQUEST_LINE = '~^([\w!#$%&\'*+.^`|\~-]++) '
        . '([^\0- \x7f?#]*+(?:\?([^\0- \x7f#]*+))?+[^\0- \x7f]*+)(?<! ) (HTTP/\d\.\d)\r\n~';
    private const MOST_HEADERS = 128;
    private const HOST = '~^(\[[\da-f:.]++\]|[^\s/?#@\\\\:,%[\]]++)(?::\d{0,5})?$~iD';

    /** Most requests name the same host as the one before. */
    private static ?string $lastHost = null;
    private static string $lastName = '';

    /**
     * @param string $bytes all of a head, or its beginning
     * @return array<string> the line, the method, the target, its query and the protocol; or none yet
     * @throws BrokenRequest
     */
    public static function requestLine(string $bytes): array
    {
        if (preg_match(self::REQUEST_LINE, $bytes, $line) !== 1 && str_contains($bytes, "\n")) {
            throw new BrokenRequest('The request line is malformed, or does not end with CRLF', 400);
        }
        return $line;
    }

    /**
     * @param array<string, string> $variables those of the connection
     * @return array<string, string>
     * @throws BrokenRequest
     */
    public static function variables(string $head, array $variables): array
    {
        [, $method, $target, $query, $protocol] = self::requestLine($head);
        if ($protocol !== 'HTTP/1.1' && $protocol !== 'HTTP/1.0') {
            throw new BrokenRequest('This server speaks HTTP/1.0 and HTTP/1.1', 505);
        }
        if ($method === 'CONNECT') {
            throw new BrokenRequest('This server is no proxy', 501);
        }
        $variables = self::withHeaders($variables, $head);
        if ($target[0] !== '/' && ($target !== '*' || $method !== 'OPTIONS')) {
            [$variables['HTTP_HOST'], $target] = self::splitAbsolute($target);
        }
        $variables['SERVER_NAME'] = $protocol === 'HTTP/1.0' && !isset($variables['HTTP_HOST'])
            ? $variables['SERVER_ADDR']
            : self::hostName($variables['HTTP_HOST'] ?? '');
        $variables['SERVER_PROTOCOL'] = $protocol;
        $variables['REQUEST_METHOD'] = $method;
        $variables['REQUEST_URI'] = $target;
        $variables['QUERY_STRING'] = $query;
        return $variables;
    }

    /**
     * The length of the body, or null if it comes in chunks (RFC 9112, 6.3).
     *
     * @param array<string, string> $variables
     * @throws BrokenRequest
     */
    public static function bodyLength(array $variables): ?int
    {
        $length = $variables['CONTENT_LENGTH'] ?? null;
        $coding = $variables['HTTP_TRANSFER_ENCODING'] ?? null;
        if ($length !== null && ($coding !== null || preg_match('/^\d{1,30}$/D', $length) !== 1)) {
            throw new BrokenRequest('Content-Length is not one number, or comes with Transfer-Encoding', 400);
        }
        if ($coding !== null && strtolower($coding) !== 'chunked') {
            throw new BrokenRequest('The only Transfer-Encoding that this server takes is chunked', 501);
        }
        return $coding === null ? (int) $length : null;
    }

    /**
     * @param array<string, string> $variables
     * @return array<string, string>
     */
    private static function withHeaders(array $variables, string $head): array
    {
        try {
            /** @var array{headers: array<list<string>>, body: string} $message */
            $message = Message::parseMessage($head);
        } catch (\InvalidArgumentException | \RuntimeException) {
            throw new BrokenRequest('A header is malformed', 400);
        }
        if ($message['body'] !== '') {
            throw new BrokenRequest('Lines must end with CRLF', 400);
        }
        if (count($message['headers']) > self::MOST_HEADERS) {
            throw new BrokenRequest('The request has more than ' . self::MOST_HEADERS . ' headers', 431);
        }
        return with_headers($variables, $message['headers'])
            ?? self::withHeaders($variables, self::withNamesInCapitals($head));
    }

    /** Guzzle keeps the spellings of one name apart, which loses the order of their lines. */
    private static function withNamesInCapitals(string $head): string
    {
        return (string) preg_replace_callback('/\n[^:\n]*+/', static fn (array $name) => strtoupper($name[0]), $head);
    }

    private static function hostName(string $host): string
    {
        if ($host !== self::$lastHost) {
            if (preg_match(self::HOST, $host, $name) !== 1) {
                throw new BrokenRequest('The Host header is missing, repeated or malformed', 400);
            }
            [self::$lastHost, self::$lastName] = [$host, strtolower($name[1])];
        }
        return self::$lastName;
    }

    /** @return array{string, string} the host, which overrides the Host header (RFC 9112, 3.2.2), and the rest */
    private static function splitAbsolute(string $target): array
    {
        if (preg_match('~^https?://(?:[^/?#@]*+@)?([^/?#]++)/?(.*)~i', $target, $parts) !== 1) {
            throw new BrokenRequest('The request target is neither a path nor a URL', 400);
        }
        return [$parts[1], "/$parts[2]"];
    }
}
