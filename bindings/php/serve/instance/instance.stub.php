<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * One copy of an application: its own static properties, static variables and globals, copied from the root's.
     *
     * @strict-properties
     * @not-serializable
     */
    final class Instance
    {
        public function __construct()
        {
        }

        /** Calls $callback in the instance, and returns its result. Requests start from what it sets. */
        public function run(\Closure $callback): mixed
        {
        }

        /** False once the instance is spoiled or closed. */
        public function isReusable(): bool
        {
        }

        /** Runs the shutdown functions that run() registered, and frees everything that the instance holds. */
        public function close(): void
        {
        }
    }

    /** Keeps the statics of a namespace or a class shared between the root and all instances. */
    function share(string $prefix): void
    {
    }
}
