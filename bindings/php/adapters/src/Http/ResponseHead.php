<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use GuzzleHttp\Psr7\Response as Message;

use function implode;
use function preg_match;
use function stripos;
use function time;

/**
 * A script's status and headers, less those that frame the message, which are the server's to set.
 *
 * @internal
 */
final class ResponseHead
{
    private const NAME = '[\w!#$%&\'*+.^`|~-]++';
    private const SERVERS_NAMES = '(content-length|transfer-encoding|connection|keep-alive|status)';
    private const TIDY_LINES = '/^(?:(?!' . self::SERVERS_NAMES . ':)' . self::NAME . ': [^\r\n]*+\r\n)*+$/iD';

    /** @var array<int, string> */
    private static array $statusLines = [];
    private static int $dateTime = 0;
    private static string $dateLine = '';

    /** The Content-Length that the script has declared. */
    public ?int $length = null;
    public bool $asksToClose = false;
    private string $lines;

    /** @param array<string> $headers "Name: value" */
    public function __construct(public int $status, array $headers)
    {
        $this->lines = implode("\r\n", $headers) . "\r\n";
        if (preg_match(self::TIDY_LINES, $this->lines) !== 1) {
            $this->lines = $this->tidy($headers);
        }
        if ($this->status < 100 || $this->status > 599) {
            $this->status = 500;
        }
    }

    /** @param string $framing further lines */
    public function format(string $framing): string
    {
        $statusLine = self::$statusLines[$this->status]
            ??= "HTTP/1.1 $this->status " . (new Message($this->status))->getReasonPhrase() . "\r\n";
        $date = stripos("\n$this->lines", "\ndate:") === false ? self::dateLine() : '';
        return "$statusLine$this->lines$date$framing\r\n";
    }

    /**
     * Drops the lines that are no headers, and takes note of those that are the server's.
     *
     * @param array<string> $headers
     */
    private function tidy(array $headers): string
    {
        $lines = '';
        foreach ($headers as $header) {
            if (preg_match('/^(' . self::NAME . ')[ \t]*+:[ \t]*+([^\r\n]*+)$/D', $header, $field) !== 1) {
                continue;
            }
            $value = rtrim($field[2]);
            match (strtolower($field[1])) {
                'content-length' => $this->length = preg_match('/^\d{1,18}$/', $value) === 1 ? (int) $value : null,
                'connection' => $this->asksToClose = $this->asksToClose || stripos($value, 'close') !== false,
                'status' => $this->status = (int) $value ?: $this->status, // as in CGI
                'transfer-encoding', 'keep-alive' => null,
                default => $lines .= "$field[1]: $value\r\n",
            };
        }
        return $lines;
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
