<?php

// Writes a random program of nested scopes, fibers and generators, with the model's answer at each
// step. The model is lexical: code runs in the scope of the innermost run() or bound closure around
// it, or else in the one where its fiber or generator was made, whoever drives it.
final class RandomProgram
{
    private const DEPTH = 4;

    private int $step = 0;

    public function __construct(private Random\Randomizer $random)
    {
    }

    public function source(): string
    {
        return $this->block('$root', self::DEPTH, false, 60);
    }

    // $scope is the variable that holds the name of the scope in which the code must run.
    private function block(string $scope, int $depth, bool $inGenerator, int $length = 4): string
    {
        $code = $this->check($scope);
        for ($left = $this->random->getInt($length / 2, $length); $left > 0; $left--) {
            $code .= $this->statement($scope, $depth, $inGenerator) . "\n" . $this->check($scope);
        }
        return $code;
    }

    private function check(string $scope): string
    {
        return sprintf("\$w->check(%s, %d);\n", $scope, ++$this->step);
    }

    private function statement(string $scope, int $depth, bool $inGenerator): string
    {
        $n = $this->random->getInt(0, 999);
        $choices = [
            fn () => "\$w->change($scope, $n);",
            fn () => "try { \$w->driveFiber($n); } catch (Planned) {}",
            fn () => "try { \$w->driveGenerator($n); } catch (Planned) {}",
            fn () => "try { \$w->driveGenerator($n); } catch (Planned) {}",
            fn () => "try { \$w->callBound($n); } catch (Planned) {}",
            fn () => '$w->suspend();',
            fn () => $n % 3 ? "\$w->drop($n);" : 'gc_collect_cycles();',
            fn () => $n % 3 || $depth === self::DEPTH ? '' : 'if ($w->fuel > 0) { throw new Planned(); }',
        ];
        if ($inGenerator) {
            $yield = fn () => 'try { yield new stdClass(); } catch (Planned) {}';
            $shared = fn () => "try { yield from \$w->delegate($n); } catch (Throwable \$e) { \$w->expect(\$e); }";
            array_push($choices, $yield, $yield, $yield, $shared, $shared);
        }
        if ($depth > 0) {
            $body = fn (string $in, bool $yields) => $this->body($in, $depth - 1, $yields);
            $entered = "\$w->scope($n)";
            $generator = fn () => "{$entered}->run({$body('$in', true)}, \$w, \$w->last)";
            array_push(
                $choices,
                fn () => "try { {$entered}->run({$body('$in', false)}, \$w, \$w->last); } catch (Planned) {}",
                fn () => "\$w->keep('bound', [{$entered}->bind({$body('$in', false)}), \$w->last]);",
                fn () => "\$w->keep('fibers', [new Fiber({$body('$in', false)}), $scope]);" . $choices[1](),
                fn () => "\$w->keep('generators', ({$body('$in', true)})(\$w, $scope));",
                fn () => "\$w->keep('generators', {$generator()});" . $choices[2](),
            );
            if ($inGenerator) {
                $choices[] = fn () => "try { yield from {$generator()}; } catch (Planned) {}";
            }
        }
        return $choices[$this->random->getInt(0, count($choices) - 1)]();
    }

    private function body(string $scope, int $depth, bool $yields): string
    {
        return sprintf(
            "static function (\$w, %s) {\n\$local = new Local(\$w, %1\$s);\ntry {\n%s%s} finally {\n%s}\n}",
            $scope,
            $this->block($scope, $depth, $yields),
            $yields ? "yield;\n" : '',
            $this->check($scope),
        );
    }
}
