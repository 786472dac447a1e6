--TEST--
The autoloaders that an instance registers are its own
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $name = 'root';

    public static function register(): void
    {
        spl_autoload_register([self::class, 'hidden']);
    }

    private static function hidden(string $class): void
    {
        echo "private $class in ", self::$name, "\n";
    }

    public function __call(string $method, array $arguments): void
    {
        echo "$method $arguments[0]\n";
    }
}

function first(string $class): void
{
    echo "first $class in ", App::$name, "\n";
    $class === 'Alias' && class_alias('Real', 'Alias');
}

$names = fn () => array_map(fn ($loader) => is_array($loader) ? $loader[1] : (is_string($loader) ? $loader : 'root'), spl_autoload_functions());
spl_autoload_register($root = loader_of([
    'Real' => 'class Real {}',
    'User' => 'class User extends Alias {}',
    'Wanted' => 'class Wanted {}',
    'Called' => 'class Called {}',
]));
[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
$a->run(function () use ($root) {
    App::$name = 'a';
    App::register();
    App::register();
    spl_autoload_register('FIRST', prepend: true);
    spl_autoload_register([new App(), 'magic']);
    spl_autoload_register($root);
    report_error(fn () => spl_autoload_register('nothing'));
    report_error(fn () => spl_autoload_register('spl_autoload_call'));
});
report_error(fn () => spl_autoload_register('\SPL_autoload_call'));
everywhere('lists', $names, $a, $b);
everywhere('missing', fn () => class_exists('Missing'), $a, $b);
serve_in($a, fn () => print(get_parent_class(new User())))->show('nested');
$a->run(fn () => spl_autoload_call('Called'));
var_dump(class_exists('Called', false));

$b->run(function () use ($root) {
    var_dump(spl_autoload_unregister($root), spl_autoload_unregister($root), class_exists('Wanted'));
    spl_autoload_register(function ($class) use ($root) {
        echo "wrapped $class\n";
        spl_autoload_register(fn ($class) => $root($class));
    });
    var_dump(class_exists('Wanted'));
});
$a->run(fn () => spl_autoload_unregister('spl_autoload_call'));
everywhere('unregistered', fn () => count(spl_autoload_functions()), $a, $b);
?>
--EXPECT--
TypeError: spl_autoload_register(): Argument #1 ($callback) must be a valid callback or null, function "nothing" not found or invalid function name
ValueError: spl_autoload_register(): Argument #1 ($callback) must not be the spl_autoload_call() function
ValueError: spl_autoload_register(): Argument #1 ($callback) must not be the spl_autoload_call() function
lists: ["root"] ["first","root","hidden","magic"] ["root"]
first Missing in a
private Missing in a
magic Missing
missing: false false false
nested: 200 [] first User in a
first Alias in a
first Real in a
Real
first Called in a
bool(true)
bool(true)
bool(false)
bool(false)
wrapped Wanted
bool(true)
unregistered: 1 0 2
