<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use GuzzleHttp\Psr7\Response as Message;

/**
 * A script's status and headers, less those that frame the message, which are the server's to set.
 *
 * @internal
 */
final class ResponseHead
{
    /** @var array<int, string> */
    private static array $statusLines = [];
    private static int $dateTime = 0;
    private static string $dateLine = '';

    /** The Content-Length that the script has declared. */
    public ?int $length = null;
    public bool $asksToClose = false;
    private string $lines = '';
    private bool $hasDate = false;

    /** @param array<string> $headers "Name: value" */
    public function __construct(public int $status, array $headers)
    {
        $headers = preg_filter('/^([\w!#$%&\'*+.^`|~-]++)[ \t]*+:[ \t]*+([^\r\n]*+)$/D', "\$1: \$2\r\n", $headers);
        /** @var array<string> $special */
        $special = preg_grep('/^(content-length|transfer-encoding|connection|keep-alive|status|date):/i', $headers);
        foreach ($special as $index => $line) {
            [$name, $value] = explode(': ', strtolower(rtrim($line)) . ' ', 2);
            if (!$this->takeNoteOf($name, rtrim($value))) {
                unset($headers[$index]);
            }
        }
        $this->lines = implode($headers);
        if ($this->status < 100 || $this->status > 599) {
            $this->status = 500;
        }
    }

    /** @param string $framing further lines */
    public function format(string $framing): string
    {
        $statusLine = self::$statusLines[$this->status]
            ??= "HTTP/1.1 $this->status " . (new Message($this->status))->getReasonPhrase() . "\r\n";
        $date = $this->hasDate ? '' : self::dateLine();
        return "$statusLine$this->lines$date$framing\r\n";
    }

    /** @return bool whether the line is sent as it is */
    private function takeNoteOf(string $name, string $value): bool
    {
        match ($name) {
            'content-length' => $this->length = preg_match('/^\d{1,18}$/', $value) === 1 ? (int) $value : null,
            'connection' => $this->asksToClose = $this->asksToClose || str_contains($value, 'close'),
            'status' => $this->status = (int) $value ?: $this->status, // as in CGI
            'date' => $this->hasDate = true,
            default => null,
        };
        return $name === 'date';
    }

    private static function dateLine(): string
    {
        if (self::$dateTime !== time()) {
            self::$dateTime = time();
            self::$dateLine = 'Date: ' . gmdate('D, d M Y H:i:s') . " GMT\r\n";
        }
        return self::$dateLine;
    }
}
