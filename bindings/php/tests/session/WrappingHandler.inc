<?php

namespace SessionTests;

// Holds a SessionHandler without extending it, and validates by reading, as Symfony's default does.
class WrappingHandler implements \SessionHandlerInterface, \SessionUpdateTimestampHandlerInterface
{
    private \SessionHandler $inner;

    public function __construct(private string $prefix = '')
    {
        $this->inner = new \SessionHandler();
    }

    public function open(string $path, string $name): bool
    {
        return $this->inner->open($path, $name);
    }

    public function close(): bool
    {
        return $this->inner->close();
    }

    public function read(string $id): string|false
    {
        return $this->inner->read($this->prefix . $id);
    }

    public function write(string $id, string $data): bool
    {
        return $this->inner->write($this->prefix . $id, $data);
    }

    public function destroy(string $id): bool
    {
        return $this->inner->destroy($this->prefix . $id);
    }

    public function gc(int $max_lifetime): int|false
    {
        return $this->inner->gc($max_lifetime);
    }

    public function validateId(string $id): bool
    {
        return $this->read($id) !== '';
    }

    public function updateTimestamp(string $id, string $data): bool
    {
        return $this->write($id, $data);
    }
}
