<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Closure;
use Scope;
use Scope\Instance;
use Scope\SwooleRequestCallback;
use Swoole\Event;
use Swoole\Http\Request;
use Swoole\Http\Response;
use Swoole\Http\Server;

/** The "request" callback of a Swoole\Http\Server, which answers each request with Scope\serve(). */
final class RequestCallback extends SwooleRequestCallback
{
    /** PHP's own parsers get the cookies and the body. */
    private const REQUIRED = [
        'enable_coroutine' => true,
        'http_parse_cookie' => false,
        'http_parse_files' => false,
        'http_parse_post' => false,
    ];

    private const DEFAULTS = [
        'c_stack_size' => 8 << 20,
        'http_compression' => false,
        // With a limit there is always a manager process, which replaces a worker that retires.
        'max_request' => 1 << 30,
        'max_wait_time' => 30,
        'package_max_length' => 16 << 20,
    ];

    private bool $isRetiring = false;

    /**
     * Construct it before the server starts, as it changes the server's settings.
     *
     * @param Closure|InstancePool $application a handler that all requests share, or instances with one each
     * @param array<string, string> $variables further entries for each $_SERVER, such as SCRIPT_NAME or HTTPS
     */
    public function __construct(
        Server $server,
        private readonly Closure|InstancePool $application,
        array $variables = [],
    ) {
        $defaults = self::DEFAULTS;
        if ($application instanceof InstancePool) {
            // A request must not be suspended in the middle of loading a class. SWOOLE_HOOK_CURL imitates
            // curl's handles in PHP, and curl_multi_add_handle() takes those for real ones and crashes.
            $defaults['hook_flags'] = SWOOLE_HOOK_ALL & ~(SWOOLE_HOOK_FILE | SWOOLE_HOOK_STDIO | SWOOLE_HOOK_CURL);
        }
        $server->set(self::REQUIRED + array_diff_key($defaults, $server->setting ?? []));
        $isSecure = $server->ssl || isset($variables['HTTPS']);
        $this->variables = $variables + ($isSecure ? ['HTTPS' => 'on', 'REQUEST_SCHEME' => 'https'] : []) + [
            'GATEWAY_INTERFACE' => 'CGI/1.1',
            'SERVER_SOFTWARE' => 'swoole',
            'REQUEST_SCHEME' => 'http',
        ];
        $this->server = $server;
        $this->exchange = SwooleExchange::class;
        $this->handler = $application instanceof Closure ? $application : null;
        Scope\on_retire($this->retire(...));
    }

    protected function answer(object $request, object $response): void
    {
        // Over HTTP/2 Swoole parses the cookies whatever the setting, and drops their header.
        if (isset($request->cookie)) {
            $request->header['cookie'] = self::cookies($request->cookie);
        }
        if ($this->isRetiring) {
            (new SwooleExchange($this->server, $request, $response))->fail(503);
        } elseif ($this->application instanceof Closure) {
            SwooleExchange::answer($this->application, $this->variables, $this->server, $request, $response);
        } else {
            $this->answerInInstance($this->application, $request, $response);
        }
    }

    private function answerInInstance(InstancePool $pool, Request $request, Response $response): void
    {
        [$isAnswered, $status] = [false, 503];
        try {
            $pool->lend(function (Closure $handler, Instance $instance) use ($request, $response, &$isAnswered): void {
                if (!$this->isRetiring) {
                    $isAnswered = true;
                    SwooleExchange::answer($handler, $this->variables, $this->server, $request, $response, $instance);
                }
            });
        } catch (\Throwable $error) {
            error_log("An instance failed: $error");
            $status = 500;
        }
        if (!$isAnswered) {
            (new SwooleExchange($this->server, $request, $response))->fail($status);
        }
    }

    /**
     * PHP decodes the value of a cookie, and not its name.
     *
     * @param array<mixed> $parsed
     * @return list<string> each as a client sends it
     */
    private static function cookies(array $parsed): array
    {
        $cookies = [];
        foreach (array_filter(explode('&', http_build_query($parsed, '', '&', PHP_QUERY_RFC3986))) as $pair) {
            [$name, $value] = explode('=', $pair);
            $cookies[] = rawurldecode($name) . "=$value";
        }
        return $cookies;
    }

    private function retire(): void
    {
        $this->isRetiring = true;
        $this->handler = null;
        Event::defer(fn () => $this->server->stop());
    }
}
