<?php

/** @generate-class-entries */

namespace Scope {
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

        /** Returns false when the client has gone. For HEAD, $bytes is always ''. */
        public function write(string $bytes): bool;

        /** Lets other requests run; called while this one waits for a session lock or for one of its fibers. */
        public function sleep(float $seconds): void;
    }

    /** An Exchange whose read() is called only as the script reads a body that is not a POST's, wherever that is. */
    interface StreamingExchange extends Exchange
    {
    }

    /** An Exchange that holds output back, and so must know when the script wants it sent. */
    interface FlushableExchange extends Exchange
    {
        /** Called for flush(), after start() and the write() of all that has been printed. */
        public function flush(): void;
    }

    /** An Exchange that can end its response while the request goes on. */
    interface FinishableExchange extends Exchange
    {
        /** Called at most once, for fastcgi_finish_request(), after start() and the last write(). */
        public function finish(): void;
    }

    /** An Exchange that can show its client that a response is not whole. */
    interface AbortableExchange extends Exchange
    {
        /**
         * Called at most once, after the last write() and before any finish(), if a fatal error, an uncaught
         * exception or a cancellation stopped the request when its headers had been sent.
         */
        public function abort(): void;
    }

    /**
     * Runs $handler as one request in a new scope. $server holds CGI variables and becomes $_SERVER.
     * With $instance, the request has its statics and globals, and starts from what its boot set.
     *
     * @param mixed[] $server
     */
    function serve(\Closure $handler, array $server, Exchange $exchange, ?Instance $instance = null): void
    {
    }
}
