<?php

declare(strict_types=1);

namespace Scope\Tests\Support;

use CurlHandle;
use Generator;

/**
 * Runs HTTP clients side by side. A client is a generator: it yields curl options and gets the Reply.
 *
 * @phpstan-type Client Generator<int, covariant array<int, mixed>, contravariant Reply, covariant mixed>
 */
final class Swarm
{
    private readonly \CurlMultiHandle $multi;

    /** @var array<int, array{Client, Reply}> by handle */
    private array $transfers = [];

    /** Its connections stay open from one drive() to the next. */
    public function __construct(int $clients)
    {
        $this->multi = curl_multi_init();
        curl_multi_setopt($this->multi, CURLMOPT_MAXCONNECTS, $clients);
    }

    /**
     * @param list<Client> $clients
     * @param (\Closure(): mixed)|null $meanwhile called often while they run
     */
    public static function run(array $clients, ?\Closure $meanwhile = null): void
    {
        (new self(count($clients)))->drive($clients, $meanwhile);
    }

    /**
     * @param list<Client> $clients
     * @param (\Closure(): mixed)|null $meanwhile
     */
    public function drive(array $clients, ?\Closure $meanwhile = null): void
    {
        array_map($this->send(...), $clients);
        while ($this->transfers !== []) {
            curl_multi_exec($this->multi, $running);
            $meanwhile?->__invoke();
            if (!$this->deliver()) {
                // Not curl_multi_select(), which would wake to walk every transfer for each reply.
                usleep(min(2000, 100 + 10 * count($this->transfers)));
            }
        }
    }

    /** @param array<int, mixed> $options */
    public static function fetch(string $url, array $options = []): Reply
    {
        $client = (static fn () => yield [CURLOPT_URL => $url] + $options)();
        self::run([$client]);
        $reply = $client->getReturn();
        assert($reply instanceof Reply);
        return $reply;
    }

    /** @param Client $client */
    private function send(Generator $client): void
    {
        if (!$client->valid()) {
            return;
        }
        $reply = new Reply();
        $handle = curl_init();
        curl_setopt_array($handle, $client->current() + [
            CURLOPT_PROXY => '',
            CURLOPT_TIMEOUT_MS => 60_000,
            CURLOPT_HEADERFUNCTION => static function (CurlHandle $handle, string $line) use ($reply): int {
                $field = explode(':', $line, 2);
                if (isset($field[1])) {
                    $reply->headers[strtolower($field[0])][] = trim($field[1]);
                }
                return strlen($line);
            },
            CURLOPT_WRITEFUNCTION => static function (CurlHandle $handle, string $bytes) use ($reply): int {
                $reply->body .= $bytes;
                return strlen($bytes);
            },
        ]);
        curl_multi_add_handle($this->multi, $handle);
        $this->transfers[spl_object_id($handle)] = [$client, $reply];
    }

    private function deliver(): bool
    {
        for ($any = false; $done = curl_multi_info_read($this->multi); $any = true) {
            $handle = $done['handle'];
            assert($handle instanceof CurlHandle);
            [$client, $reply] = $this->transfers[spl_object_id($handle)];
            unset($this->transfers[spl_object_id($handle)]);
            $reply->status = curl_getinfo($handle, CURLINFO_RESPONSE_CODE);
            $reply->localPort = curl_getinfo($handle, CURLINFO_LOCAL_PORT);
            $reply->seconds = curl_getinfo($handle, CURLINFO_TOTAL_TIME);
            $reply->error = $done['result'] === CURLE_OK ? '' : curl_error($handle);
            curl_multi_remove_handle($this->multi, $handle);
            $client->send($reply);
            $this->send($client);
        }
        return $any;
    }
}
