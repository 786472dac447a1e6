--TEST--
Random programs are in the scope, and see the state, that a model expects at each step
--EXTENSIONS--
intl
--INI--
date.timezone=UTC
--FILE--
<?php
require __DIR__ . '/program.inc';
require __DIR__ . '/world.inc';

// For a longer search: SCOPE_SEEDS=1-100000
[$first, $last] = explode('-', getenv('SCOPE_SEEDS') ?: (PHP_DEBUG ? '1-15' : '1-150'));
$locale = Locale::getDefault();
$checks = 0;
for ($seed = (int) $first; $seed <= $last; $seed++) {
    $source = (new RandomProgram(new Random\Randomizer(new Random\Engine\Mt19937($seed))))->source();
    // A file, because opcache does not compile eval().
    file_put_contents($file = __DIR__ . '/program-' . getmypid() . "-$seed.php", "<?php\n$source");
    $w = new World($locale);
    $root = 'root';
    try {
        require $file;
    } catch (Throwable $error) {
        $w->expect($error);
    }
    unlink($file);
    unset($error);
    $w->clear();
    $w->check('root', 0);
    $checks += $w->checks;
    if (count($w->names) > 1) {
        echo "seed $seed: a scope was not collected\n";
    }
    if ($w->failures) {
        echo "seed $seed: {$w->failures[0]}\n";
    }
}
var_dump($checks > 100 * ($last - $first));
?>
--EXPECT--
bool(true)
