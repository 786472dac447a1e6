<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

use Closure;
use Illuminate\Foundation\Application;
use Illuminate\Http\Request;
use Laravel\Octane\Contracts\StoppableClient;
use Laravel\Octane\Octane;
use Laravel\Octane\OctaneResponse;
use Laravel\Octane\RequestContext;
use Symfony\Component\HttpFoundation\Response;
use Symfony\Component\HttpFoundation\StreamedResponse;

/**
 * Octane's view of the server. A request has its own superglobals and output, so this is what php-fpm would run.
 *
 * @internal
 */
final class OctaneClient implements StoppableClient
{
    public bool $isStopped = false;

    /** @return array{Request, RequestContext} */
    public function marshalRequest(RequestContext $context): array
    {
        return [Request::capture(), $context];
    }

    public function respond(RequestContext $context, OctaneResponse $octaneResponse): void
    {
        $response = $octaneResponse->response;
        $callback = $response instanceof StreamedResponse ? $response->getCallback() : null;
        // Under Octane, response()->stream() leaves a generator for the server to run.
        if ($callback !== null && (new \ReflectionFunction($callback))->isGenerator()) {
            $response->setCallback(static fn () => self::stream($callback));
        }
        $printed = (string) $octaneResponse->outputBuffer;
        if ($printed !== '') {
            // It must follow the headers, and hold back nothing that is streamed after it.
            ob_start(chunk_size: strlen($printed) + 1);
            echo $printed;
        }
        $response->send();
    }

    public function error(\Throwable $e, Application $app, Request $request, RequestContext $context): void
    {
        if (!headers_sent()) {
            $text = Octane::formatExceptionForClient($e, (bool) $app->make('config')->get('app.debug'));
            (new Response($text, 500, ['Content-Type' => 'text/plain']))->send();
        }
    }

    public function stop(): void
    {
        $this->isStopped = true;
    }

    /** @param Closure(): iterable<string> $chunks */
    private static function stream(Closure $chunks): void
    {
        foreach ($chunks() as $chunk) {
            echo $chunk;
            if (ob_get_level() > 0) {
                ob_flush();
            }
            flush();
        }
    }
}
