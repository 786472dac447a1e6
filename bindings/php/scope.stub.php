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

    /** The server's side of one HTTP exchange. Methods run in the scope that called serve(), and may suspend. */
    interface Exchange
    {
        /** Up to $length bytes of the request body, possibly fewer; '' at its end. */
        public function read(int $length): string;

        /**
         * Called once, before any body bytes, with a list of "Name: value" lines.
         *
         * @param string[] $headers
         */
        public function start(int $status, array $headers): void;

        /** Returns false when the client has gone. */
        public function write(string $bytes): bool;

        /** Lets other requests run; called while this one waits for a session lock or for one of its fibers. */
        public function sleep(float $seconds): void;
    }

    /**
     * Runs $handler as one request in a new scope. $server holds CGI variables and becomes $_SERVER.
     *
     * @param mixed[] $server
     */
    function serve(\Closure $handler, array $server, Exchange $exchange): void
    {
    }
}
