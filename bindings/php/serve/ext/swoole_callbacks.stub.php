<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * What Swoole gets in place of a request's callback. It is declared only where Swoole is loaded.
     *
     * @internal
     * @strict-properties
     * @not-serializable
     */
    final class SwooleCallback
    {
        /** If set, it gets the callback of each coroutine or timer that a scope makes, and returns what to call. */
        public static ?\Closure $carrier = null;

        private \Scope $scope;
        private \Closure $callback;
        private int $kind;

        private function __construct()
        {
        }

        public function __destruct()
        {
        }

        public function __invoke(mixed ...$args): void
        {
        }
    }
}
