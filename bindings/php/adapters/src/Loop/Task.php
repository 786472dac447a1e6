<?php

declare(strict_types=1);

namespace Scope\Adapters\Loop;

use Scope\Cancelled;

/**
 * The callbacks that are running. The fiber beneath one is the loop's, but meanwhile it works for the
 * callback's scope. Both go by object id, so that a suspended fiber and its scope stay collectable.
 *
 * @internal
 */
final class Task
{
    /** @var array<int, int> each such fiber's scope */
    public static array $scopes = [];

    /** @var array<int, Cancelled> what the next wait throws in a task that has cancelled its own scope */
    public static array $due = [];
}
