<?php

declare(strict_types=1);

namespace Scope\Adapters\Http;

use Closure;

/**
 * The room that all spools share: a little memory, and the blocks of one temporary file, so that any
 * number of clients cost one descriptor.
 *
 * @internal
 */
final class SpoolStore
{
    public const BLOCK = 65536;
    private const MEMORY_BYTES = 8 << 20;

    /** @var resource|null open while any block is in use */
    private $file = null;
    private int $blockCount = 0;

    /** @var list<int> */
    private array $freeBlocks = [];
    private int $memoryBytes = 0;

    /** @param Closure(Spool): bool $makeRoom frees another spool for this one, if any deserves that */
    public function __construct(public readonly int $capacity, private readonly Closure $makeRoom)
    {
    }

    public function usedBytes(): int
    {
        return $this->memoryBytes + ($this->blockCount - count($this->freeBlocks)) * self::BLOCK;
    }

    public function takeMemory(int $bytes): bool
    {
        if ($this->memoryBytes + $bytes > self::MEMORY_BYTES || $this->usedBytes() + $bytes > $this->capacity) {
            return false;
        }
        $this->memoryBytes += $bytes;
        return true;
    }

    public function releaseMemory(int $bytes): void
    {
        $this->memoryBytes -= $bytes;
    }

    /** @throws SpoolFailure */
    public function takeBlock(Spool $taker): int
    {
        while ($this->usedBytes() + self::BLOCK > $this->capacity) {
            if (!($this->makeRoom)($taker)) {
                throw new SpoolFailure("the spool of $this->capacity bytes is full");
            }
        }
        $this->file ??= self::openFile();
        return array_pop($this->freeBlocks) ?? $this->blockCount++;
    }

    public function releaseBlock(int $block): void
    {
        $this->freeBlocks[] = $block;
        if (count($this->freeBlocks) === $this->blockCount) {
            [$this->file, $this->blockCount, $this->freeBlocks] = [null, 0, []];
        }
    }

    /** @throws SpoolFailure */
    public function write(int $block, int $offset, string $bytes): void
    {
        if (@fwrite($this->fileAt($block, $offset), $bytes) !== strlen($bytes)) {
            throw new SpoolFailure('the spool cannot be written in ' . sys_get_temp_dir());
        }
    }

    /**
     * @param positive-int $length
     * @throws SpoolFailure
     */
    public function read(int $block, int $offset, int $length): string
    {
        $bytes = (string) @fread($this->fileAt($block, $offset), $length);
        return $bytes !== '' ? $bytes : throw new SpoolFailure('the spool cannot be read');
    }

    /** @return resource */
    private function fileAt(int $block, int $offset)
    {
        assert($this->file !== null);
        fseek($this->file, $block * self::BLOCK + $offset);
        return $this->file;
    }

    /** @return resource a file without a name, so that a killed worker leaves nothing behind */
    private static function openFile()
    {
        $path = @tempnam(sys_get_temp_dir(), 'scope-spool');
        $file = $path === false ? false : @fopen($path, 'r+e');
        if ($path !== false) {
            @unlink($path);
        }
        if ($file === false) {
            throw new SpoolFailure('the spool cannot be created in ' . sys_get_temp_dir());
        }
        stream_set_read_buffer($file, 0);
        return $file;
    }
}
