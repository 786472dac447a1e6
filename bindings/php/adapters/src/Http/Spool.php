<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

/**
 * A queue of bytes: the first in memory, and the rest in blocks of the store's file.
 *
 * @internal
 */
final class Spool
{
    private const MEMORY_BYTES = 256 << 10;

    private string $memory = '';

    /** @var \SplQueue<int> */
    private readonly \SplQueue $blocks;

    /** Where the bytes begin in the first block. */
    private int $offset = 0;
    private int $fileBytes = 0;

    public function __construct(private readonly SpoolStore $store)
    {
        $this->blocks = new \SplQueue();
    }

    public function __destruct()
    {
        $this->clear();
    }

    public function size(): int
    {
        return strlen($this->memory) + $this->fileBytes;
    }

    /** @throws SpoolFailure */
    public function append(string $bytes): void
    {
        $length = strlen($bytes);
        $fitsInMemory = $this->fileBytes === 0 && strlen($this->memory) + $length <= self::MEMORY_BYTES;
        if ($fitsInMemory && $this->store->takeMemory($length)) {
            $this->memory .= $bytes;
            return;
        }
        for ($done = 0; $done < $length; $done += strlen($piece)) {
            $end = ($this->offset + $this->fileBytes) % SpoolStore::BLOCK;
            if ($end === 0) {
                $this->blocks->enqueue($this->store->takeBlock($this));
            }
            $piece = substr($bytes, $done, SpoolStore::BLOCK - $end);
            $this->store->write($this->blocks->top(), $end, $piece);
            $this->fileBytes += strlen($piece);
        }
    }

    /**
     * Some of the first bytes, or '' if there are none. They stay until skip().
     *
     * @throws SpoolFailure
     */
    public function peek(int $limit = PHP_INT_MAX): string
    {
        $length = min($limit, $this->fileBytes, SpoolStore::BLOCK - $this->offset);
        return $this->memory === '' && $length > 0
            ? $this->store->read($this->blocks->bottom(), $this->offset, $length)
            : substr($this->memory, 0, $limit);
    }

    /** @param int $length no more than peek() gave */
    public function skip(int $length): void
    {
        if ($this->memory !== '') {
            $this->memory = substr($this->memory, $length);
            $this->store->releaseMemory($length);
            return;
        }
        $this->offset += $length;
        $this->fileBytes -= $length;
        if ($this->fileBytes === 0) {
            $this->clear();
        } elseif ($this->offset === SpoolStore::BLOCK) {
            $this->offset = 0;
            $this->store->releaseBlock($this->blocks->dequeue());
        }
    }

    public function clear(): void
    {
        $this->store->releaseMemory(strlen($this->memory));
        $this->memory = '';
        $this->offset = $this->fileBytes = 0;
        while (!$this->blocks->isEmpty()) {
            $this->store->releaseBlock($this->blocks->dequeue());
        }
    }
}
