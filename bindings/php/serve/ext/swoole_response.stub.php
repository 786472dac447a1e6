<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * The part of the adapter's Exchange that every response passes through. serve() adds to $held without
     * calling write() while the response is short and not streaming. It is declared only where Swoole is loaded.
     *
     * @internal
     * @not-serializable
     */
    abstract class SwooleResponse implements Exchange
    {
        protected object $server;
        protected object $request;
        protected object $response;
        protected int $status = 200;
        protected string $held = "";
        protected bool $isStreaming = false;
        protected bool $isOver = false;

        final public function __construct(object $server, object $request, object $response)
        {
        }

        /**
         * Serves a request through a new object of the called class, and ends its response.
         *
         * @param mixed[] $variables these win over the request's
         */
        final public static function answer(
            \Closure $handler,
            array $variables,
            object $server,
            object $request,
            object $response,
            ?Instance $instance = null,
        ): void {
        }

        /** Ends a response that is not simply held with status 200. $error is what serve() threw. */
        abstract protected function conclude(?\Throwable $error): void;

        /** @param string[] $headers */
        final public function start(int $status, array $headers): void
        {
        }
    }
}
