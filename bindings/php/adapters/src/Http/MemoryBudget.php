<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/**
 * Whether there is memory to start a request. Running out would end whichever request allocates next, and
 * retire the worker.
 *
 * @internal
 */
final class MemoryBudget
{
    /** A body up to this size is not counted. */
    public const SMALL_BODY_BYTES = 65536;

    /** Of the running requests whose bodies are not small. */
    public int $bodyBytes = 0;

    /** PHP parses a form into memory, and applications do the same with JSON. */
    private readonly int $bodyBudget;
    private readonly int $highWater;

    public function __construct()
    {
        $this->bodyBudget = self::limit() === PHP_INT_MAX ? 128 << 20 : intdiv(self::limit(), 8);
        $this->highWater = intdiv(self::limit(), 4) * 3;
    }

    public static function limit(): int
    {
        $limit = ini_parse_quantity((string) ini_get('memory_limit'));
        return $limit > 0 ? $limit : PHP_INT_MAX;
    }

    /** Even a short query can be parsed into megabytes of nested arrays, so this asks the allocator. */
    public function isShort(): bool
    {
        return memory_get_usage() > $this->highWater;
    }

    public function hasRoomForBody(int $bytes): bool
    {
        return $this->bodyBytes === 0 || $this->bodyBytes + $bytes <= $this->bodyBudget;
    }
}
