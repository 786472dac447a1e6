<?php

/** @generate-class-entries */

namespace {
    /**
     * The identity of one operation, such as an HTTP request or a queue job.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Scope
    {
        public function __construct()
        {
        }

        /** Calls $callback with this scope current, and returns its result. */
        public function run(callable $callback, mixed ...$args): mixed
        {
        }

        /** Returns a closure that runs $closure in this scope, whoever calls it. */
        public function bind(Closure $closure): Closure
        {
        }

        public static function getCurrent(): Scope
        {
        }

        /** The scope of code that is part of no operation. */
        public static function getRootScope(): Scope
        {
        }
    }
}

namespace Scope {
    /**
     * The fibers and generators that belong to $scope, and so keep it alive, oldest first.
     *
     * @return array<int, \Fiber|\Generator>
     */
    function members(\Scope $scope): array
    {
    }
}
