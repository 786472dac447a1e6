<?php

declare(strict_types=1);

namespace Scope\Adapters\Frameworks;

/** A folder or file that cannot be served as it is. The message says what to change. */
final class UnusableApplication extends \RuntimeException
{
}
