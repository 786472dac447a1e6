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
    abstract class SwooleResponse
    {
        protected object $server;
        protected object $request;
        protected object $response;
        protected int $status = 200;
        protected string $held = "";
        protected bool $isStreaming = false;

        final public function __construct(object $server, object $request, object $response)
        {
        }

        /** @param string[] $headers */
        final public function start(int $status, array $headers): void
        {
        }
    }
}
