<?php

declare(strict_types=1);

namespace Scope\Adapters\Swoole;

use Closure;
use Scope;
use Scope\Adapters\Http\CgiVariables;
use Scope\Instance;
use Swoole\Coroutine;
use Swoole\Event;
use Swoole\Http\Request;
use Swoole\Http\Response;
use Swoole\Http\Server;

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

    /** @var array<int, int> each handler's coroutine, by its scope's object id. Swoole never reuses an id. */
    private array $coroutines = [];
    private readonly ?Closure $handler;
    private bool $isRetiring = false;
    private string $host = '';
    private string $hostName = '';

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
        $this->variables = $variables + ($isSecure ? ['HTTPS' => 'on', 'REQUEST_SCHEME' => 'https'] : []);
        $this->handler = $application instanceof Closure ? $this->wakeable($application) : null;
        Scope\on_cancel($this->wake(...));
        Scope\on_stop($this->wake(...));
        Scope\on_retire($this->retire(...));
    }

    public function __invoke(Request $request, Response $response): void
    {
        $exchange = new SwooleExchange($this->server, $request, $response);
        try {
            if ($this->isRetiring) {
                $exchange->fail(503);
            } elseif ($this->handler !== null) {
                Scope\serve($this->handler, $this->variablesOf($request), $exchange);
                $exchange->finish();
            } else {
                $this->serveInInstance($request, $exchange);
            }
        } catch (\Throwable $error) {
            error_log("Scope\\serve() failed: $error");
            $exchange->fail(500);
        }
    }

    private function serveInInstance(Request $request, SwooleExchange $exchange): void
    {
        assert($this->application instanceof InstancePool);
        $this->application->lend(function (Closure $handler, Instance $instance) use ($request, $exchange): void {
            if (!$this->isRetiring) {
                Scope\serve($this->wakeable($handler), $this->variablesOf($request), $exchange, $instance);
                $exchange->finish();
            }
        });
        $exchange->fail(503);
    }

    /** @return array<string, string> */
    private function variablesOf(Request $request): array
    {
        $given = $request->server;
        $query = $given['query_string'] ?? '';
        $host = $request->header['host'] ?? '';
        if ($host !== $this->host) {
            [$this->host, $this->hostName] = [$host, strtolower((string) preg_replace('/:\d*$/D', '', $host))];
        }
        $variables = [
            'GATEWAY_INTERFACE' => 'CGI/1.1',
            'SERVER_SOFTWARE' => 'swoole',
            'REQUEST_SCHEME' => 'http',
            'SERVER_PROTOCOL' => $given['server_protocol'],
            'SERVER_NAME' => $this->hostName,
            'SERVER_ADDR' => $given['server_addr'] ?? '127.0.0.1',
            'SERVER_PORT' => (string) $given['server_port'],
            'REMOTE_ADDR' => $given['remote_addr'],
            'REMOTE_PORT' => (string) $given['remote_port'],
            'REQUEST_METHOD' => $given['request_method'],
            'REQUEST_URI' => $query === '' ? $given['request_uri'] : "{$given['request_uri']}?$query",
            'QUERY_STRING' => $query,
        ];
        // Swoole has put the names in lower case, so none has several spellings.
        $variables = CgiVariables::withHeaders($variables, $request->header) ?? [];
        foreach ($this->variables as $name => $value) {
            $variables[$name] = $value;
        }
        return $variables;
    }

    private function wakeable(Closure $handler): Closure
    {
        return function () use ($handler): void {
            $this->coroutines[$scope = \spl_object_id(Scope::getCurrent())] = Coroutine::getCid();
            $handler();
            // What is cancelled from here on must not cut the response's writes short.
            unset($this->coroutines[$scope]);
        };
    }

    /** The extension then throws into the handler. */
    private function wake(Scope $scope): void
    {
        $coroutine = $this->coroutines[spl_object_id($scope)] ?? null;
        if ($coroutine !== null) {
            Event::defer(static fn () => Coroutine::cancel($coroutine));
        }
    }

    private function retire(): void
    {
        $this->isRetiring = true;
        Event::defer(fn () => $this->server->stop());
    }
}
