<?php

namespace Scope\Tests\Support;

use Generator;
use Random\Engine\Mt19937;
use Random\Randomizer;

/** A client of apps/mirror.php with a session of its own. It checks every answer against what it sent. */
final class Visitor
{
    private const TIMEZONES = ['Europe/Oslo', 'Asia/Tokyo', 'America/Lima', 'Africa/Cairo', 'Pacific/Fiji'];
    private const LOCALES = ['nb_NO', 'ja_JP', 'es_PE', 'ar_EG', 'en_FJ', 'de_CH', 'pt_BR'];

    /** Each ending's status, and the lines between its report and its shutdown function. */
    private const ENDINGS = [
        'return' => [200, ['end']],
        'child fiber' => [200, ['end']],
        'exit' => [200, []],
        'exit in child fiber' => [200, []],
        'exit in timer' => [200, []],
        'handled exception' => [418, []],
        'uncaught exception' => [500, []],
        'stream' => [200, ['part', 'part', 'part']],
    ];

    private readonly Randomizer $random;
    private ?string $session = null;
    private int $sent = 0;
    private int $visits = 0;

    public function __construct(private readonly int $number, private readonly Tally $tally)
    {
        $this->random = new Randomizer(new Mt19937($number));
    }

    /** Sends requests until the tally has counted $total from all visitors. */
    public function visit(string $url, int $total): Generator
    {
        while ($this->tally->requests < $total) {
            $this->tally->requests++;
            $token = "v$this->number-r" . ++$this->sent . '.';
            $order = [
                'visitor' => $this->number,
                'token' => $token,
                'timezone' => $this->pick(self::TIMEZONES),
                'locale' => $this->pick(self::LOCALES),
                'ending' => $this->pick(array_keys(self::ENDINGS)),
            ];
            $kind = $this->pick(['none', 'none', 'form', 'chunked form', 'raw', 'upload']);
            $options = $this->request($url, $order, $kind);
            if ($this->session !== null && $this->random->getInt(1, 50) === 1) {
                yield from $this->hangUp($options, $order);
            } else {
                $this->check(yield $options, $order, $kind);
            }
        }
    }

    private function pick(array $choices): string
    {
        return $choices[$this->random->getInt(0, count($choices) - 1)];
    }

    private function request(string $url, array $order, string $kind): array
    {
        $token = $order['token'];
        return [
            CURLOPT_URL => "$url/?token=$token",
            CURLOPT_COOKIE => "token=$token" . ($this->session === null ? '' : "; PHPSESSID=$this->session"),
            CURLOPT_HTTPHEADER => ["X-Token: $token", 'X-Order: ' . json_encode($order), ...match ($kind) {
                'chunked form' => ['Transfer-Encoding: chunked'],
                'raw' => ['Content-Type: text/plain'],
                default => [],
            }],
        ] + match ($kind) {
            'none' => [],
            'upload' => [CURLOPT_POSTFIELDS => ['token' => $token, 'file' => new \CURLStringFile($token, 'file')]],
            default => [CURLOPT_POSTFIELDS => "token=$token"],
        };
    }

    /** Leaves in the middle of an upload, at the first bytes of the answer, or at a random time. */
    private function hangUp(array $options, array $order): Generator
    {
        $token = $order['token'];
        $patience = [CURLOPT_TIMEOUT_MS => $this->random->getInt(1, 500)];
        $reply = yield match ($this->random->getInt(1, 3)) {
            1 => $patience + [
                CURLOPT_HTTPHEADER => [
                    ...array_slice($options[CURLOPT_HTTPHEADER], 0, 2),
                    'Content-Type: multipart/form-data; boundary=b',
                    'Content-Length: 100000',
                ],
                CURLOPT_POSTFIELDS => "--b\r\nContent-Disposition: form-data; name=file; filename=f\r\n\r\n"
                    . str_repeat($token, 2000),
            ],
            2 => [CURLOPT_WRITEFUNCTION => static fn () => 0],
            3 => $patience,
        } + $options;
        $this->tally->disconnects += (int) ($reply->error !== '');
        $this->tally->compare('abandoned', [], self::foreignValues(print_r($reply, true), $order), $token);
    }

    /** The tokens, timezones and locales in $text that are not this order's. */
    private static function foreignValues(string $text, array $order): array
    {
        $pattern = implode('|', ['v\d+-r\d+\.', ...self::TIMEZONES, ...self::LOCALES]);
        preg_match_all("~$pattern~", stripslashes($text), $values);
        return array_diff($values[0], $order);
    }

    private function check(Reply $reply, array $order, string $kind): void
    {
        $token = $order['token'];
        $compare = function (string $what, mixed $expected, mixed $actual) use ($order, $kind): void {
            $this->tally->compare($what, $expected, $actual, "{$order['token']} ({$order['ending']}, $kind)");
            if ($expected !== $actual && self::foreignValues(print_r($actual, true), $order) !== []) {
                $this->tally->leaks[$what] = ($this->tally->leaks[$what] ?? 0) + 1;
            }
        };
        [$status, $trailers] = self::ENDINGS[$order['ending']];
        $compare('status', [$status, ''], [$reply->status, $reply->error]);

        $lines = explode("\n", $reply->body);
        $found = json_decode(array_splice($lines, 1, 1)[0] ?? '', true);
        $expected = array_map(static fn ($word) => "$word $token", ['buffer', ...$trailers, 'shutdown']);
        $compare('output', [...$expected, ''], $lines);

        $compare('input', [
            $token,
            in_array($kind, ['none', 'raw'], true) ? null : $token,
            ...array_fill(0, 4, $token),
            in_array($kind, ['none', 'upload'], true) ? '' : "token=$token",
            $kind === 'upload' ? $token : null,
        ], $found['input'] ?? null);
        $compare(
            'headers',
            [[$token, "X-Token: $token"], $token, $token, $this->session === null ? 2 : 1],
            [
                $found['headers'] ?? null,
                $reply->header('x-token'),
                $reply->cookie('token'),
                count($reply->headers['set-cookie'] ?? []),
            ],
        );
        $compare('timezone', $order['timezone'], $found['timezone'] ?? null);
        $compare('locale', $order['locale'], $found['locale'] ?? null);
        $compare('ini', $token, $found['ini'] ?? null);

        // A request that was abandoned may have counted, or may count later.
        $this->session ??= $reply->cookie('PHPSESSID');
        $visits = $found['visits'] ?? 0;
        $compare(
            'session',
            [[$this->number, $token], $this->session, true],
            [$found['session'] ?? null, $found['session id'] ?? null, $visits > $this->visits && $visits <= $this->sent],
        );
        $this->visits = $visits;
    }
}
