<?php

declare(strict_types=1);

namespace Scope\Bench;

/** A run of a program under callgrind. It starts at once, so that two can run side by side. */
final class Callgrind
{
    /** @var resource */
    private $process;
    private readonly string $prefix;

    /** @param list<string> $command */
    public function __construct(private readonly array $command)
    {
        $this->prefix = getenv('APP_DATA') . '/' . bin2hex(random_bytes(6));
        $this->process = proc_open(
            // Without the check, valgrind would go on running code that the JIT has patched.
            ['valgrind', '-q', '--tool=callgrind', '--smc-check=all', "--callgrind-out-file=$this->prefix.counts",
                ...$command],
            array_fill(1, 2, ['file', "$this->prefix.output", 'a']),
            $pipes,
        ) ?: throw new \RuntimeException('Cannot start valgrind');
    }

    /** Waits for the program, which must print $proof $times times, so that a failure cannot pass for a result. */
    public function instructions(string $proof, int $times): int
    {
        $status = proc_close($this->process);
        $output = (string) file_get_contents("$this->prefix.output");
        $failed = $status !== 0 || substr_count($output, $proof) !== $times || stripos($output, 'warning') !== false;
        if ($failed || preg_match('/^summary: (\d+)/m', (string) file_get_contents("$this->prefix.counts"), $m) !== 1) {
            throw new \RuntimeException(implode(' ', $this->command) . " failed:\n" . substr($output, 0, 2000));
        }
        return (int) $m[1];
    }
}
