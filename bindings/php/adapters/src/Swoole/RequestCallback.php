<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Closure;
use Scope;
use Scope\Instance;
use Swoole\Event;
use Swoole\Http\Request;
use Swoole\Http\Response;
use Swoole\Http\Server;

use function Scope\serve;
use function Scope\swoole_variables;

/** The "request" callback of a Swoole\Http\Server, which answers each request with Scope\serve(). */
final class RequestCallback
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

    /** @var array<string, string> */
    private readonly array $variables;
    private bool $isRetiring = false;

    /**
     * Construct it before the server starts, as it changes the server's settings.
     *
     * @param Closure|InstancePool $application a handler that all requests share, or instances with one each
     * @param array<string, string> $variables further entries for each $_SERVER, such as SCRIPT_NAME or HTTPS
     */
    public function __construct(
        private readonly Server $server,
        private readonly Closure|InstancePool $application,
        array $variables = [],
    ) {
        $defaults = self::DEFAULTS;
        if ($application instanceof InstancePool) {
            // A request must not be suspended in the middle of loading a class.
            $defaults['hook_flags'] = SWOOLE_HOOK_ALL & ~(SWOOLE_HOOK_FILE | SWOOLE_HOOK_STDIO);
        }
        $server->set(self::REQUIRED + array_diff_key($defaults, $server->setting ?? []));
        $isSecure = $server->ssl || isset($variables['HTTPS']);
        $this->variables = $variables + ($isSecure ? ['HTTPS' => 'on', 'REQUEST_SCHEME' => 'https'] : []) + [
            'GATEWAY_INTERFACE' => 'CGI/1.1',
            'SERVER_SOFTWARE' => 'swoole',
            'REQUEST_SCHEME' => 'http',
        ];
        Scope\on_retire($this->retire(...));
    }

    public function __invoke(Request $request, Response $response): void
    {
        $exchange = new SwooleExchange($this->server, $request, $response);
        try {
            $variables = swoole_variables($request->server, $request->header ?? [], $this->variables);
            if ($this->isRetiring) {
                $exchange->fail(503);
            } elseif ($this->application instanceof Closure) {
                serve($this->application, $variables, $exchange);
                $exchange->finish();
            } else {
                $this->serveInInstance($this->application, $variables, $exchange);
            }
        } catch (\Throwable $error) {
            error_log("Scope\\serve() failed: $error");
            $exchange->fail(500);
        }
    }

    /** @param array<string, string> $variables */
    private function serveInInstance(InstancePool $pool, array $variables, SwooleExchange $exchange): void
    {
        $pool->lend(function (Closure $handler, Instance $instance) use ($variables, $exchange): void {
            if (!$this->isRetiring) {
                serve($handler, $variables, $exchange, $instance);
                $exchange->finish();
            }
        });
        $exchange->fail(503);
    }

    private function retire(): void
    {
        $this->isRetiring = true;
        Event::defer(fn () => $this->server->stop());
    }
}
