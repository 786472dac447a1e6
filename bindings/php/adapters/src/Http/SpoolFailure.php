<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/**
 * There is no room for a body or for unsent output, or the disk has failed.
 *
 * @internal
 */
final class SpoolFailure extends \RuntimeException
{
}
