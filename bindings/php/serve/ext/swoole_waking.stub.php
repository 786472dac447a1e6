<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * Wakes the coroutines of requests that are cancelled or stopped. It is declared only where Swoole is loaded.
     *
     * @internal
     * @strict-properties
     * @not-serializable
     */
    final class SwooleWaker
    {
        private static function schedule(mixed ...$news): void
        {
        }

        private static function wake(): void
        {
        }
    }
}
