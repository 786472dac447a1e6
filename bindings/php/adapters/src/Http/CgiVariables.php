<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/**
 * What a web server would pass to php-fpm for a request.
 *
 * @internal
 */
final class CgiVariables
{
    private const REQUEST_NAME = '/^(HTTP_|CONTENT_|PHP_AUTH_|REQUEST_(METHOD|TIME)|\d*$)/';

    /** @return array<string, string> those that are the same for each request of a connection */
    public static function ofConnection(string $localUri, string $remoteUri): array
    {
        $local = (array) parse_url($localUri);
        $remote = (array) parse_url($remoteUri);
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
}
