--TEST--
In random programs of fibers, buffers and captures, each render gets back what it printed
--FILE--
<?php

require __DIR__ . '/../server.inc';

final class Program
{
    public array $fibers = [];
    public int $renders = 0;
    public int $wrong = 0;
    private int $words = 0;

    // Prints, and returns what it has printed.
    public function print(int $depth): string
    {
        $printed = '';
        for ($steps = mt_rand(1, 4); $steps--;) {
            match ($depth ? mt_rand(0, 6) : mt_rand(0, 2)) {
                0 => [$word = $this->words++ . ' ', print($word), $printed .= $word],
                1 => Fiber::suspend(),
                2 => Scope::getRootScope()->run(Fiber::suspend(...)),
                3, 4 => $this->render($depth - 1),
                5 => ($this->fibers[] = new Fiber($this->render(...)))->start($depth - 1),
                6 => $printed .= (new Scope())->run($this->print(...), $depth - 1),
            };
        }
        return $printed;
    }

    public function render(int $depth): void
    {
        $body = function () use ($depth, &$printed) {
            $printed = $this->print($depth);
        };
        $result = mt_rand(0, 1) ? Scope\capture($body) : [ob_start(), $body(), ob_get_clean()][2];
        $this->renders++;
        $this->wrong += (int) ($result !== $printed);
    }
}

$program = new Program();
for ($seed = 0; $seed < (getenv('SCOPE_SEEDS') ?: 40); $seed++) {
    mt_srand($seed);
    foreach ([1, 2] as $request) {
        $program->fibers[] = begin(fn () => ($program->fibers[] = new Fiber($program->render(...)))->start(4));
        $program->fibers[] = begin(function () use ($program) {
            ($program->fibers[] = $child = new Fiber($program->render(...)))->start(4);
            while (!$child->isTerminated()) {
                Fiber::suspend();
            }
        });
    }
    while ($program->fibers) {
        $fiber = $program->fibers[$key = array_rand($program->fibers)];
        $fiber->isSuspended() && $fiber->resume();
        if ($fiber->isTerminated()) {
            unset($program->fibers[$key]);
        }
    }
}
var_dump($program->renders > 500, $program->wrong);
?>
--EXPECT--
bool(true)
int(0)
