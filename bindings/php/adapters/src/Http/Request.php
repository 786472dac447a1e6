<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/**
 * What a client has asked for.
 *
 * @internal
 */
final class Request
{
    public ?Spool $body = null;
    public int $bodyBytes = 0;
    public readonly float $receivedAt;

    /**
     * @param array<string, string> $variables as for CGI; only the connection's if the head was malformed
     * @param bool $keepsAlive whether another request may follow on its connection
     */
    public function __construct(public array $variables, public bool $keepsAlive = false)
    {
        $this->receivedAt = Clock::now();
    }
}
