<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use React\Socket\ConnectionInterface;

use function implode;

/**
 * What a web server would pass to php-fpm for a request.
 *
 * @internal
 */
final class CgiVariables
{
    private const REQUEST_NAME = '/^(HTTP_|CONTENT_|PHP_AUTH_|REQUEST_(METHOD|TIME)|\d*$)/';
    private const REMEMBERED_NAMES = 256;
    private const REMEMBERED_LENGTH = 64;

    /** @var array<string> by header, as most requests have the same ones */
    private static array $names = [];

    /** @return array<string, string> those that are the same for each request of a connection */
    public static function ofConnection(ConnectionInterface $connection): array
    {
        $local = (array) parse_url((string) $connection->getLocalAddress());
        $remote = (array) parse_url((string) $connection->getRemoteAddress());
        $isSecure = ($local['scheme'] ?? '') === 'tls';
        // The peer of a Unix socket is on this machine, and a list of trusted proxies needs an address.
        return [
            'GATEWAY_INTERFACE' => 'CGI/1.1',
            'SERVER_SOFTWARE' => 'scope-server',
            'REQUEST_SCHEME' => $isSecure ? 'https' : 'http',
            'SERVER_ADDR' => isset($local['host'], $local['port']) ? trim($local['host'], '[]') : '127.0.0.1',
            'SERVER_PORT' => (string) ($local['port'] ?? 80),
            'REMOTE_ADDR' => match (true) {
                isset($remote['host'], $remote['port']) => trim($remote['host'], '[]'),
                isset($local['port']) => '', // it has reset the connection already
                default => '127.0.0.1',
            },
            'REMOTE_PORT' => (string) ($remote['port'] ?? 0),
        ] + ($isSecure ? ['HTTPS' => 'on'] : []);
    }

    /**
     * @param array<string, string> $environment
     * @return array<string, string> all but those that would pass for a part of the request
     */
    public static function ofEnvironment(array $environment): array
    {
        $isOwn = static fn (string|int $name): bool => preg_match(self::REQUEST_NAME, "$name") !== 1;
        return array_filter($environment, $isOwn, ARRAY_FILTER_USE_KEY);
    }

    /**
     * @param array<string, string> $variables
     * @param array<string|list<string>> $headers
     * @return array<string, string>|null null if one name has several spellings
     */
    public static function withHeaders(array $variables, array $headers): ?array
    {
        foreach ($headers as $header => $values) {
            $name = self::$names[$header] ?? self::nameOf((string) $header);
            if (isset($variables[$name])) {
                return null;
            }
            if ($name !== '') {
                $variables[$name] = \is_string($values)
                    ? $values
                    : implode($name === 'HTTP_COOKIE' ? '; ' : ', ', $values);
            }
        }
        if (isset($variables['HTTP_CONTENT_TYPE'])) {
            $variables['CONTENT_TYPE'] = $variables['HTTP_CONTENT_TYPE'];
        }
        if (isset($variables['HTTP_CONTENT_LENGTH'])) {
            $variables['CONTENT_LENGTH'] = $variables['HTTP_CONTENT_LENGTH'];
        }
        return $variables;
    }

    /**
     * '' for a header that is dropped. X_User or X.User would pass for the X-User that a proxy vouches for,
     * and HTTP clients take HTTP_PROXY for their configuration.
     */
    private static function nameOf(string $header): string
    {
        $isSafe = preg_match('/^(?!proxy$)[a-z0-9-]++$/iD', $header) === 1;
        $name = $isSafe ? 'HTTP_' . strtr(strtoupper($header), '-', '_') : '';
        if (count(self::$names) === self::REMEMBERED_NAMES) {
            self::$names = [];
        }
        return strlen($header) > self::REMEMBERED_LENGTH ? $name : self::$names[$header] = $name;
    }
}
