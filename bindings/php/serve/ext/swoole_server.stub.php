<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * The part of the adapter's "request" callback that every request passes through. It is declared only where
     * Swoole is loaded.
     *
     * @internal
     * @not-serializable
     */
    abstract class SwooleRequestCallback
    {
        /** While this is set, the usual request goes straight to the answer() of the class $exchange. */
        protected ?\Closure $handler = null;
        protected string $exchange = "";

        /** @var mixed[] */
        protected array $variables = [];
        protected object $server;

        final public function __invoke(object $request, object $response): void
        {
        }

        /** Gets each request while there is no $handler, and any whose cookies Swoole has parsed. */
        abstract protected function answer(object $request, object $response): void;
    }
}
