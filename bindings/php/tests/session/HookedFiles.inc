<?php

namespace SessionTests;

// The default handler, with a callback before any of read, write, destroy and close.
class HookedFiles extends \SessionHandler
{
    private array $hooks;

    public function __construct(\Closure ...$hooks)
    {
        $this->hooks = $hooks;
    }

    public function read(string $id): string|false
    {
        $this->hook('read');
        return parent::read($id);
    }

    public function write(string $id, string $data): bool
    {
        $this->hook('write');
        return parent::write($id, $data);
    }

    public function destroy(string $id): bool
    {
        $this->hook('destroy');
        return parent::destroy($id);
    }

    public function close(): bool
    {
        $this->hook('close');
        return parent::close();
    }

    private function hook(string $name): void
    {
        ($this->hooks[$name] ?? null)?->__invoke();
    }
}
