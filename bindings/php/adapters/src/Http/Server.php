<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;
use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\TimerInterface;
use React\Http\HttpServer;
use React\Http\Message\Response;
use React\Http\Middleware\StreamingRequestMiddleware;
use React\Promise\PromiseInterface;
use React\Socket\ConnectionInterface;
use React\Socket\ServerInterface;
use Scope\Adapters\React\ScopedLoop;

use function Scope\serve;

/** Answers each request of react/http with Scope\serve(), in a fiber of its own. */
final class Server
{
    private readonly ScopedLoop $loop;
    private readonly HttpServer $http;
    private ?TimerInterface $watchdog = null;

    /** @var array<int, Client> */
    private array $clients = [];

    /** Whose bytes react/http is parsing: it does not tell a handler the connection. */
    private Client $speaking;
    private int $requests = 0;

    /**
     * @param Closure(): mixed $handler ordinary PHP request code
     * @param array<string, string> $variables further entries for each $_SERVER, such as SCRIPT_NAME
     * @param float $clientTimeout how many seconds a client may keep the server waiting
     */
    public function __construct(
        private readonly Closure $handler,
        private readonly array $variables = [],
        private readonly int $maxBodyBytes = 16 << 20,
        private readonly float $clientTimeout = 30.0,
    ) {
        if ($maxBodyBytes < 0 || !($clientTimeout > 0)) {
            throw new \ValueError('$maxBodyBytes must not be negative, and $clientTimeout must be positive');
        }
        $this->loop = ScopedLoop::install();
        $this->http = new HttpServer($this->loop, new StreamingRequestMiddleware(), $this->answer(...));
        $this->http->on('error', static function (\Throwable $error): void {
            error_log('HTTP error: ' . addcslashes($error->getMessage(), "\0..\37"));
        });
    }

    public function listen(ServerInterface $socket): void
    {
        $socket->on('connection', $this->welcome(...));
        $this->http->listen($socket);
    }

    /** How many requests are being served now. */
    public function requests(): int
    {
        return $this->requests;
    }

    /** How many connections are open now. */
    public function connections(): int
    {
        return count($this->clients);
    }

    private function welcome(ConnectionInterface $connection): void
    {
        $client = new Client($connection, $this->loop);
        $this->clients[spl_object_id($client)] = $client;
        $this->watchdog ??= $this->loop->addPeriodicTimer(min(1, $this->clientTimeout / 2), $this->dropStalled(...));
        $connection->on('data', fn () => $this->speaking = $client);
        $connection->once('data', static fn (string $bytes) => self::refuseBareLineFeeds($connection, $bytes));
        $connection->on('close', function () use ($client): void {
            unset($this->clients[spl_object_id($client)]);
            $client->wake();
            if ($this->clients === [] && $this->watchdog !== null) {
                $this->loop->cancelTimer($this->watchdog);
                $this->watchdog = null;
            }
        });
    }

    /** react/http would wait in silence for the end of such headers. */
    private static function refuseBareLineFeeds(ConnectionInterface $connection, string $bytes): void
    {
        if (preg_match('~^[^\r\n]* HTTP/1\.[01]\n~', $bytes) === 1 && !str_contains($bytes, "\r\n\r\n")) {
            $connection->end("HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\nLines must end with CRLF\n");
        }
    }

    private function dropStalled(): void
    {
        foreach ($this->clients as $client) {
            if ($client->secondsAwaited() > $this->clientTimeout) {
                $client->connection->close();
            }
        }
    }

    /** @return Response|PromiseInterface<Response> */
    private function answer(ServerRequestInterface $request): Response|PromiseInterface
    {
        $client = $this->speaking;
        $client->endWait();
        $body = new RequestBody($request->getBody(), $client, $this->maxBodyBytes);
        $exchange = new ReactExchange($body, $client, $this->loop, $request->getMethod() === 'HEAD');
        (new \Fiber($this->run(...)))->start($this->variables + CgiVariables::of($request), $body, $exchange);
        return $exchange->response();
    }

    /** @param array<string, string> $variables */
    private function run(array $variables, RequestBody $body, ReactExchange $exchange): void
    {
        $this->requests++;
        try {
            $body->check();
            serve($this->handler, $variables, $exchange);
            $exchange->finish();
        } catch (BrokenRequest $error) {
            $exchange->fail($error->getCode(), $error->getMessage());
        } catch (\Throwable $error) {
            error_log("Scope\\serve() failed: $error");
            $exchange->fail(500, 'Internal Server Error');
        } finally {
            $this->requests--;
        }
    }
}
