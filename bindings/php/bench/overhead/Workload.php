<?php

declare(strict_types=1);

namespace Scope\Bench;

/** A program that does a given number of units of work, and prints "done". */
final class Workload
{
    /**
     * @param list<string> $arguments for PHP; {units} stands for the number
     * @param int $target the share that the extension must stay under, in percent
     * @param int|null $baseline the units of a first run whose count is subtracted, and with it the start-up
     * @param bool $isCgi whether each unit is a request of its own, which needs opcache to be realistic
     */
    public function __construct(
        private readonly array $arguments,
        public readonly int $target,
        private readonly ?int $baseline = null,
        private readonly int $units = 1,
        public readonly bool $isCgi = false,
    ) {
    }

    /**
     * @param list<string> $settings
     * @return array{float, float} the instructions for one unit, without the extension and with it
     */
    public function measure(array $settings, string $extension): array
    {
        // Fills the caches of templates and routes.
        exec(implode(' ', array_map(escapeshellarg(...), $this->command($settings, 1))) . ' 2>&1');
        $before = $this->baseline === null ? [0, 0] : $this->count($settings, $extension, $this->baseline);
        $after = $this->count($settings, $extension, $this->baseline + $this->units);
        return [($after[0] - $before[0]) / $this->units, ($after[1] - $before[1]) / $this->units];
    }

    /**
     * @param list<string> $settings
     * @return array{int, int}
     */
    private function count(array $settings, string $extension, int $units): array
    {
        $stock = new Callgrind($this->command($settings, $units));
        $loaded = new Callgrind($this->command([...$settings, "-dextension=$extension"], $units));
        $times = $this->isCgi ? $units : 1;
        return [$stock->instructions('done', $times), $loaded->instructions('done', $times)];
    }

    /**
     * @param list<string> $settings
     * @return list<string>
     */
    private function command(array $settings, int $units): array
    {
        $php = $this->isCgi ? str_replace('bin/php', 'bin/php-cgi', PHP_BINARY) : PHP_BINARY;
        // Amp 2's assertions and deprecations would add to what the share is taken of.
        $production = ['-dzend.assertions=-1', '-derror_reporting=' . (E_ALL & ~E_DEPRECATED & ~E_USER_DEPRECATED)];
        return [$php, '-n', ...$production, ...$settings, ...str_replace('{units}', "$units", $this->arguments)];
    }
}
