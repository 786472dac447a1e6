<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

final class Reply
{
    public int $status = 0;

    /** @var array<string, list<string>> by lower-case name */
    public array $headers = [];
    public string $body = '';

    /** curl's reason, if the transfer did not reach its end. */
    public string $error = '';

    public int $localPort = 0;
    public float $seconds = 0.0;

    public function header(string $name): string
    {
        return implode(', ', $this->headers[$name] ?? []);
    }

    public function cookie(string $name): ?string
    {
        $value = null;
        foreach ($this->headers['set-cookie'] ?? [] as $cookie) {
            if (str_starts_with($cookie, "$name=")) {
                $value = explode(';', substr($cookie, strlen("$name=")))[0];
            }
        }
        return $value;
    }
}
