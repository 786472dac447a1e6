<?php

/** @generate-class-entries */

namespace Scope {
    /** What the fibers and generators of a cancelled scope get. Its previous is the reason. */
    final class Cancelled extends \Error
    {
    }

    /** Each fiber and generator that now belongs to $scope gets a Cancelled when it next runs. */
    function cancel(\Scope $scope, ?\Throwable $reason = null): void
    {
    }

    function is_cancelled(\Scope $scope): bool
    {
    }

    /**
     * For event loops. $listener is called in the root scope with each Scope that is cancelled, its
     * reason, and the list of fibers that are now due a Cancelled.
     */
    function on_cancel(\Closure $listener): void
    {
    }
}
