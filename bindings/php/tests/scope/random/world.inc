<?php

// What a RandomProgram acts on, and the model of each scope's state.

final class Planned extends Exception
{
}

final class Local
{
    public function __construct(private World $world, private string $scope)
    {
    }

    // The collector calls destructors wherever it happens to run, so only the state can be checked.
    public function __destruct()
    {
        $this->world->check($this->world->names[Scope::getCurrent()], -1);
    }
}

final class World
{
    private const ZONES = ['UTC', 'Asia/Tokyo', 'America/Lima', 'Europe/Oslo'];
    private const LOCALES = ['en_GB', 'ja_JP', 'es_PE', 'nb_NO'];

    public WeakMap $names;
    public string $last;
    public int $checks = 0;
    public array $failures = [];
    private array $kept = ['scopes' => [], 'bound' => [], 'fibers' => [], 'generators' => []];
    private array $model = [];
    public int $fuel = 2000;
    private int $driving = 0;

    public function __construct(private string $locale)
    {
        $this->names = new WeakMap();
        $this->names[Scope::getRootScope()] = 'root';
        $this->change('root', 1);
    }

    public function check(?string $expected, int $step): void
    {
        $this->checks++;
        $name = $this->names[Scope::getCurrent()];
        $state = [$_GET ?? 'unset', $_SERVER['n'] ?? null, date_default_timezone_get(), Locale::getDefault()];
        if ($name !== $expected || $state !== ($this->model[$name] ?? [[], null, 'UTC', $this->locale])) {
            $this->failures[] = "step $step: in $name, not $expected, with " . json_encode($state);
        }
    }

    public function change(string $scope, int $n): void
    {
        if ($n % 5) {
            $_GET = ['n' => "$scope $n"];
        } else {
            unset($_GET);
        }
        $_SERVER['n'] = $n;
        date_default_timezone_set($zone = self::ZONES[$n % 4]);
        Locale::setDefault($locale = self::LOCALES[$n % 4]);
        $this->model[$scope] = [$n % 5 ? ['n' => "$scope $n"] : 'unset', $n, $zone, $locale];
    }

    // A kept scope, the root, or a new one that nothing else may hold. Its name is left in $last.
    public function scope(int $n): Scope
    {
        $scope = $n % 7 ? ($n % 2 ? $this->pick('scopes', $n) : null) : Scope::getRootScope();
        if (!$scope) {
            $this->names[$scope = new Scope()] = 's' . $this->checks;
            $n % 3 || $this->keep('scopes', $scope);
        }
        $this->last = $this->names[$scope];
        return $scope;
    }

    public function keep(string $kind, $thing): void
    {
        $this->kept[$kind][] = $thing;
    }

    public function pick(string $kind, int $n)
    {
        $recent = array_slice($this->kept[$kind], -4);
        return $recent && $this->fuel-- > 0 ? $recent[$n % count($recent)] : null;
    }

    // PHP itself leaves dangling links when a fiber or a running generator delegates to one that has
    // started.
    public function delegate(int $n): iterable
    {
        return $this->driving > 1 || Fiber::getCurrent() ? [] : $this->pick('generators', $n) ?? [];
    }

    // Half of the time into a cycle, through the current scope's superglobals or an object.
    public function drop(int $n): void
    {
        $dropped = array_shift($this->kept[array_keys($this->kept)[$n % 4]]);
        if ($n % 16 < 4) {
            $_POST = [$dropped];
        } elseif ($n % 16 < 8) {
            $cycle = new stdClass();
            $cycle->held = [$cycle, $dropped];
        }
    }

    public function clear(): void
    {
        $this->fuel = 0;
        do {
            $this->kept = array_map(fn () => [], $this->kept);
            $_POST = [];
        } while (gc_collect_cycles() || array_filter($this->kept) || $_POST);
    }

    public function suspend(): void
    {
        try {
            Fiber::suspend();
        } catch (Throwable $error) {
            $this->expect($error);
        }
    }

    public function callBound(int $n): void
    {
        if ([$bound, $name] = $this->pick('bound', $n)) {
            $this->fuel -= 20;
            $n % 2 ? $bound($this, $name) : (clone $bound)(in: $name, w: $this);
        }
    }

    public function driveFiber(int $n): void
    {
        if ([$fiber, $name] = $this->pick('fibers', $n)) {
            try {
                if (!$fiber->isStarted()) {
                    $fiber->start($this, $name);
                } else {
                    $n % 5 ? $fiber->resume() : $fiber->throw(new Planned());
                }
            } catch (FiberError) {
            }
        }
    }

    public function driveGenerator(int $n): void
    {
        if (!$generator = $this->pick('generators', $n)) {
            return;
        }
        $this->driving++;
        try {
            $done = [match (intdiv($n, 4) % 8) {
                0 => $generator->current(),
                1 => $generator->send(1),
                // PHP 8.2 corrupts a running generator that is thrown into.
                2 => $this->driving > 1 || $generator->throw(new Planned()),
                3 => (new NoRewindIterator($generator))->key(),
                4 => self::drain($generator),
                default => $generator->next(),
            }];
        } catch (Throwable $error) {
            $this->expect($error);
        } finally {
            $this->driving--;
            // PHP itself can crash in a generator whose delegate was aborted under it.
            if (!isset($done)) {
                $this->kept['generators'] = [];
            }
        }
    }

    private static function drain(Generator $generator): void
    {
        foreach ($generator as $key => $value) {
        }
    }

    // A random program also misuses fibers and generators, which the engine refuses.
    public function expect(Throwable $error): void
    {
        if (!$error instanceof Planned && !preg_match('/fiber|generator/i', $error->getMessage())) {
            $this->failures[] = $error->getMessage();
        }
    }
}
