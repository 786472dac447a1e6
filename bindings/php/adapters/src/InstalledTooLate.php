<?php

declare(strict_types=1);

namespace Scope\Adapters;

/** Whoever already holds the bare loop would go on registering callbacks that lose their scope. */
final class InstalledTooLate extends \LogicException
{
    public function __construct(string $loop)
    {
        parent::__construct("$loop is already in use: call Scope\\Adapters\\install() before anything uses the loop");
    }
}
