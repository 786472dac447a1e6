<?php

namespace SessionTests;

// A handler that takes no lock, and says what it writes.
class MemoryHandler implements \SessionHandlerInterface
{
    public array $data = [];
    public mixed $held = null;

    public function __construct(public string $name = 'handler', public ?\Closure $beforeWrite = null)
    {
    }

    public function open(string $path, string $name): bool
    {
        return true;
    }

    public function close(): bool
    {
        return true;
    }

    public function read(string $id): string|false
    {
        return $this->data[$id] ?? '';
    }

    public function write(string $id, string $data): bool
    {
        $this->beforeWrite?->__invoke();
        echo "$this->name writes $id: $data\n";
        $this->data[$id] = $data;
        return true;
    }

    public function destroy(string $id): bool
    {
        unset($this->data[$id]);
        return true;
    }

    public function gc(int $max_lifetime): int|false
    {
        return 0;
    }
}
