<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Psr\Http\Message\ServerRequestInterface;

/** What a web server would pass to php-fpm for a request. */
final class CgiVariables
{
    /** @return array<string, string> */
    public static function of(ServerRequestInterface $request): array
    {
        $uri = $request->getUri();
        $query = $uri->getQuery();
        $target = $request->getRequestTarget();
        $variables = [
            'GATEWAY_INTERFACE' => 'CGI/1.1',
            'SERVER_PROTOCOL' => 'HTTP/' . $request->getProtocolVersion(),
            'SERVER_NAME' => $uri->getHost(),
            'REQUEST_SCHEME' => 'http',
            'REQUEST_METHOD' => $request->getMethod(),
            'REQUEST_URI' => $target,
            'QUERY_STRING' => $query,
        ];
        $connection = $request->getServerParams();
        foreach (['SERVER_ADDR', 'SERVER_PORT', 'REMOTE_ADDR', 'REMOTE_PORT', 'HTTPS'] as $name) {
            if (is_scalar($connection[$name] ?? null)) {
                $variables[$name] = trim((string) $connection[$name], '[]');
            }
        }
        if (isset($variables['HTTPS'])) {
            $variables['REQUEST_SCHEME'] = 'https';
        }
        if ($target[0] !== '/' && $target !== '*') {
            // The host in an absolute target overrides the Host header (RFC 9112, 3.2.2).
            $variables['REQUEST_URI'] = ($uri->getPath() ?: '/') . ($query === '' ? '' : "?$query");
            $variables['HTTP_HOST'] = $uri->withUserInfo('')->getAuthority();
        }
        return $variables + self::ofHeaders($request);
    }

    /** @return array<string, string> */
    private static function ofHeaders(ServerRequestInterface $request): array
    {
        $variables = [];
        foreach ($request->getHeaders() as $name => $values) {
            $name = strtoupper((string) $name);
            // X_User or X.User would pass for the X-User that a proxy vouches for, and HTTP
            // clients take HTTP_PROXY for their configuration.
            if ($name === 'PROXY' || preg_match('/[^A-Z0-9-]/', $name) === 1) {
                continue;
            }
            $name = strtr($name, '-', '_');
            $variables["HTTP_$name"] = implode($name === 'COOKIE' ? '; ' : ', ', $values);
            if ($name === 'CONTENT_TYPE' || $name === 'CONTENT_LENGTH') {
                $variables[$name] = $variables["HTTP_$name"];
            }
        }
        return $variables;
    }
}
