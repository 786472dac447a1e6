<?php

// A random library of classes and functions with statics, one file each.

final class Library
{
    public const SIZE = 12;

    // For each way to reach a static: the static's name, its kind, and code that names it.
    public array $places = [];
    // By the static's name.
    public array $defaults = [];
    // By class: the static that its file sets, and the value.
    public array $set_by_file = [];
    private array $sources = [];

    public function __construct(private Random\Randomizer $random, public string $space)
    {
        $this->sources['Kind'] = 'enum Kind: int { case One = 1; case Two = 2; }';
        $this->sources['Counted'] = 'interface Counted { static function &variable(); }';
        $this->sources['Mixin'] = 'trait Mixin { static $mixed = C0::K + 1;
            static function &mixed_in() { static $v = C0::K + 2; return $v; } }';
        $owners = [];
        for ($i = 0; $i < self::SIZE; $i++) {
            $parent = $i && $this->chance(2) ? $random->getInt(0, $i - 1) : null;
            $owners[$i] = $this->addClass($i, $parent, $owners[$parent ?? -1] ?? []);
        }
    }

    public function write(string $folder): void
    {
        foreach ($this->sources as $name => $source) {
            file_put_contents($file = "$folder/$this->space-$name.php", "<?php namespace $this->space; $source");
            touch($file, time() - 60); // opcache leaves new files alone
        }
    }

    private function chance(int $one_in): bool
    {
        return $this->random->getInt(1, $one_in) === 1;
    }

    // Code for a default, which may need another class.
    private function initial(int $i, string $name): string
    {
        $other = $this->random->getInt(0, $i);
        [$code, $this->defaults[$name]] = match ($this->random->getInt(0, 2)) {
            0 => [$i, $i],
            1 => ["C$other::K", 100 + $other],
            2 => ["[C$other::K, Kind::Two][0] * 2", 200 + 2 * $other],
        };
        return $code;
    }

    // `$owners` says which class declares each static of the parent. Returns the same for this one.
    private function addClass(int $i, ?int $parent, array $owners): array
    {
        $class = "C$i";
        $body = 'const K = ' . (100 + $i) . "; static \$own$i = Kind::One;";
        $this->defaults["$class own$i"] = 1;
        $owners["own$i"] = $class;
        foreach (['plain' => 'static $plain', 'typed' => 'static int $typed'] as $name => $declaration) {
            if (!isset($owners[$name]) || $this->chance(3)) {
                $body .= " $declaration = {$this->initial($i, "$class $name")};";
                $owners[$name] = $class;
            }
        }
        // An interface may give a class its own copy of an inherited method, which depends on the version.
        $declares_method = !isset($owners['variable']) || $this->chance(3);
        if ($declares_method) {
            $body .= " static function &variable() { static \$v = {$this->initial($i, "$class variable")}; return \$v; }";
            $owners['variable'] = $class;
        }
        if ($i && !isset($owners['mixed']) && $this->chance(3)) {
            $body .= ' use Mixin;';
            $owners['mixed'] = $owners['mixed_in'] = $class;
            $this->defaults += ["$class mixed" => 101, "$class mixed_in" => 102];
        }
        $head = "class $class" . ($parent === null ? '' : " extends C$parent")
            . ($declares_method && $this->chance(2) ? ' implements Counted' : '');
        $source = "$head { $body } function &f$i() { static \$v = {$this->initial($i, "$class function")}; return \$v; }";
        $source = $this->chance(4) ? "if (PHP_VERSION_ID && !isset(\$never)) { $source }" : $source;
        if ($this->chance(2)) {
            $this->set_by_file[$class] = ["$class own$i", 1000 + $i];
            $source .= " $class::\$own$i = " . (1000 + $i) . ';';
        }
        $this->sources[$class] = $source;

        foreach ($owners as $name => $owner) {
            $is_call = $name === 'variable' || $name === 'mixed_in';
            $kind = $is_call ? 'call' : ($name === 'typed' ? 'typed' : 'plain');
            $this->places[] = ["$owner $name", $kind, "\\$this->space\\$class::" . ($is_call ? "$name()" : "\$$name"), $class];
        }
        $this->places[] = ["$class function", 'call', "\\$this->space\\f$i()", $class];
        return $owners;
    }
}
