<?php

// Random steps in the root and in instances, checked against a model of who has which value.

require_once __DIR__ . '/../instances.inc';
require_once __DIR__ . '/library.inc';

final class Box
{
    public Box $itself;

    public function __construct(public int $value)
    {
        $this->itself = $this;
    }

    public function __destruct()
    {
        $this->value = -1;
    }
}

// The root, or an instance.
final class Owner
{
    // By the static's name. Those that are references to each other have the same cell.
    public array $cells = [];
    public ?Fiber $request = null;

    public function __construct(public ?Scope\Instance $instance = null)
    {
    }
}

final class Program
{
    public int $checks = 0;
    private Random\Randomizer $random;
    private Library $library;
    private array $owners;
    private array $places;
    private array $compiled = [];

    public function __construct(private int $seed, private string $folder)
    {
        $this->random = new Random\Randomizer(new Random\Engine\Mt19937($seed));
        $this->library = new Library($this->random, "Seed$seed");
        $this->places = $this->library->places;
        $this->owners = [new Owner()];
        foreach (range(0, 3) as $i) {
            $this->places[] = ["global $i", 'plain', "\$GLOBALS['seed{$seed}_$i']", null];
        }
    }

    public function write(): void
    {
        $this->library->write($this->folder);
    }

    public function run(int $steps): void
    {
        spl_autoload_register($loader = $this->autoload(...));
        while ($steps--) {
            $owner = $this->pick($this->owners);
            match ($this->random->getInt(0, 24)) {
                0, 1 => $this->in($owner, $this->addInstance(...)),
                2 => $this->remove($owner),
                3, 4 => $owner->request ? $this->endRequest($owner) : $this->beginRequest($owner),
                5 => $this->in($owner, gc_collect_cycles(...)),
                6 => $this->in($owner, fn () => $this->include($owner)),
                7 => $this->in($owner, fn () => $this->link($owner)),
                8, 9, 10, 11, 12, 13 => $this->in($owner, fn () => $this->assign($owner)),
                default => $this->in($owner, fn () => $this->check($owner, $this->pick($this->places))),
            };
        }
        foreach (array_reverse($this->owners) as $owner) {
            $this->in($owner, fn () => array_map(fn ($place) => $this->check($owner, $place), $this->places));
            $owner->request && $this->endRequest($owner);
            $this->remove($owner);
        }
        spl_autoload_unregister($loader);
    }

    private function pick(array $choices): mixed
    {
        return array_values($choices)[$this->random->getInt(0, count($choices) - 1)];
    }

    // ---- Owners ----

    private function addInstance(): void
    {
        if (count($this->owners) < 6) {
            $owner = new Owner(new Scope\Instance());
            $copies = [];
            foreach ($this->owners[0]->cells as $name => $cell) {
                $owner->cells[$name] = $copies[spl_object_id($cell)] ??= clone $cell;
            }
            $this->owners[] = $owner;
        }
    }

    private function remove(Owner $owner): void
    {
        if ($owner->instance) {
            unset($this->owners[array_search($owner, $this->owners, true)]);
            $owner->request = null;
            $this->random->getInt(0, 1) && $owner->instance->close();
            $owner->instance = null;
        }
    }

    private function beginRequest(Owner $owner): void
    {
        $owner->request = new Fiber(Scope\serve(...));
        $owner->request->start(static function () {
            while ($step = Fiber::suspend()) {
                $step();
            }
        }, [], new Client(), $owner->instance);
    }

    private function endRequest(Owner $owner): void
    {
        $ending = $this->random->getInt(0, 5);
        $owner->request->resume(match ($ending) {
            0 => fn () => exit(),
            1 => fn () => ($GLOBALS['left'] = new Fiber(Fiber::suspend(...)))->start(),
            2 => fn () => ($GLOBALS['left'] = (fn () => yield)())->current(),
            default => null,
        });
        finish($owner->request);
        $owner->request = null;
        if ($owner->instance && $owner->instance->isReusable() !== ($ending !== 0)) {
            echo "seed $this->seed: isReusable() is wrong after ending $ending\n";
        }
        $ending === 0 && $this->remove($owner);
    }

    // Takes the step with the owner's values, by one of the ways in.
    private function in(Owner $owner, Closure $step): void
    {
        $step = match ($this->random->getInt(0, 5)) {
            0 => fn () => (new Scope())->run($step),
            1 => fn () => (new Fiber($step))->start(),
            2 => fn () => (fn () => yield $step())()->current(),
            default => $step,
        };
        $enter = match (true) {
            $owner->request?->isSuspended() && $this->random->getInt(0, 3) => fn () => $owner->request->resume($step),
            $owner->instance !== null => fn () => $owner->instance->run($step),
            default => fn () => Scope::getRootScope()->run($step),
        };
        $through = $this->pick($this->owners)->instance;
        $through && $this->random->getInt(0, 3) === 0 ? $through->run($enter) : $enter();
    }

    // ---- Loading ----

    private function autoload(string $class): void
    {
        $this->load(substr(strrchr($class, '\\'), 1), $this->owners);
    }

    private function include(Owner $owner): void
    {
        $class = 'C' . $this->random->getInt(0, Library::SIZE - 1);
        class_exists("{$this->library->space}\\$class", false) || $this->load($class, [$owner]);
    }

    private function load(string $class, array $reached): void
    {
        require "$this->folder/{$this->library->space}-$class.php";
        if ([$name, $value] = $this->library->set_by_file[$class] ?? null) {
            foreach ($reached as $owner) {
                $this->cell($owner, $name)->value = $value;
            }
        }
    }

    // ---- Values ----

    private function cell(Owner $owner, string $name): stdClass
    {
        return $owner->cells[$name] ??= (object) ['value' => $this->library->defaults[$name] ?? null];
    }

    // Each piece of code is compiled once, so that all owners share its run-time cache.
    private function execute(string $code, mixed $value = null): mixed
    {
        return ($this->compiled[$code] ??= eval("return static function (\$value) { $code };"))($value);
    }

    private function prepare(array $place): array
    {
        $place[3] && class_exists("{$this->library->space}\\$place[3]");
        return $place;
    }

    private function assign(Owner $owner): void
    {
        [$name, $kind, $code] = $this->prepare($this->pick($this->places));
        $number = $this->random->getInt(10000, 99999);
        $by_reference = $kind === 'call' || $this->random->getInt(0, 3) === 0;
        $this->execute($by_reference ? "\$to = &$code; \$to = \$value;" : "$code = \$value;", match (true) {
            $kind === 'typed' || $number % 4 === 0 => $number,
            $number % 4 === 1 => "$number",
            $number % 4 === 2 => [[&$number]],
            default => new Box($number),
        });
        $this->cell($owner, $name)->value = $number;
    }

    private function link(Owner $owner): void
    {
        [$name, $kind, $code] = $this->prepare($this->pick(array_filter($this->places, fn ($place) => $place[1] !== 'call')));
        $may_link = fn ($place) => ($place[1] === 'typed') === ($kind === 'typed');
        [$other_name, , $other_code] = $this->prepare($this->pick(array_filter($this->places, $may_link)));
        $this->execute("\$to = &$other_code; $code = &\$to;");
        $owner->cells[$name] = $this->cell($owner, $other_name);
    }

    private function check(Owner $owner, array $place): void
    {
        [$name, , $code] = $this->prepare($place);
        $value = $this->execute("return $code ?? null;");
        $actual = is_object($value) ? $value->value : (is_array($value) ? $value[0][0] : $value);
        $expected = $this->cell($owner, $name)->value;
        $this->checks++;
        if ($actual != $expected) {
            echo "seed $this->seed: $code is ", json_encode($actual), ", and not $expected\n";
        }
    }
}

// SCOPE_RANDOM_SEEDS asks for a longer run.
function seeds(): array
{
    return range(1, (int) getenv('SCOPE_RANDOM_SEEDS') ?: 6);
}

function write_programs(string $folder): void
{
    foreach (seeds() as $seed) {
        (new Program($seed, $folder))->write();
    }
}

function run_programs(string $folder): void
{
    $checks = 0;
    foreach (seeds() as $seed) {
        $program = new Program($seed, $folder);
        $program->run(400);
        $checks += $program->checks;
    }
    echo $checks > 200 * count(seeds()) ? "checked\n" : "only $checks checks\n";
}
