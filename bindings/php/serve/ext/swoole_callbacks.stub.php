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
        private \Scope $scope;
        private \Closure $callback;
        private int $kind;

        private function __construct()
        {
        }

        public function __invoke(mixed ...$args): void
        {
        }
    }
}
