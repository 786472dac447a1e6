<?php

namespace Scope\Tests\Support;

/** What a load found. */
final class Tally
{
    public int $requests = 0;
    public int $disconnects = 0;

    /** @var array<string, int> by kind of state */
    public array $mismatches = [];

    /** @var array<string, int> the mismatches that hold what another request sent, and are not mere failures */
    public array $leaks = [];

    /** The first few mismatches. */
    public string $examples = '';

    public function compare(string $kind, mixed $expected, mixed $actual, string $request): void
    {
        if ($expected === $actual) {
            return;
        }
        $this->mismatches[$kind] = ($this->mismatches[$kind] ?? 0) + 1;
        if ($this->mismatches[$kind] <= 3) {
            $this->examples .= "$kind of $request: " . json_encode(compact('expected', 'actual')) . "\n";
        }
    }
}
