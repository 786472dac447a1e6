<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/** A request that cannot be read to its end. The code is the HTTP status that says why. */
final class BrokenRequest extends \RuntimeException
{
}
