--TEST--
The root's autoloaders work on the root's statics, and what a file sets reaches every instance
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $name = 'root';
    public static $loaded = [];
    public static $plugins = ['core'];
    public static $options = ['kept' => 1, 'dropped' => 1];
    public static $flag = false;
    public static $container;
}

$load = loader_of([
    'Table' => 'class Table { static $rows; static function once() { static $n = 0; return ++$n; } }
        Table::$rows = ["seen" => App::$name]; Table::once();',
    'Plugin' => 'class Plugin extends Table {} App::$plugins[] = "plugin"; App::$flag = true;
        App::$options["added"] = 1; unset(App::$options["dropped"]); $GLOBALS["from_file"] = 1;
        App::$container ??= "of the root";',
    'Constructed' => 'class Constructed { static $state = "new"; static function init() { self::$state = "ready"; } }',
    'ByRoot' => 'class ByRoot { static $value; } ByRoot::$value = "set";',
    'Noisy' => 'class Noisy {} echo "printed for ", $_GET["user"] ?? "nobody", "; "; trigger_error("old", E_USER_DEPRECATED);',
    'Prints' => 'class Prints {} echo "printed";',
    'Slow' => 'class Slow { static $value; } Fiber::suspend(); Slow::$value = App::$name;',
    'Broken' => 'App::$plugins[] = "broken"; throw new Exception("cannot load");',
    'Wrapped' => 'class Wrapped { public $context; function url_stat() { return ["size" => 3]; } }
        stream_wrapper_register("wrapped", "Wrapped");',
    'Own' => 'class Own { static $value = "default"; } Own::$value = App::$name;',
]);
spl_autoload_register(function (string $class) use ($load) {
    App::$loaded[] = $class;
    $class === 'Own' || $load($class);
    $class === 'Evaluated' && eval('class Evaluated { static $value; } Evaluated::$value = 1;');
    $class === 'Constructed' && $class::init();
    App::$loaded[] = 'done';
});

[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
$a->run(function () {
    App::$name = App::$plugins[] = App::$options['own'] = App::$container = 'a';
    new Plugin();
    Table::$rows['own'] = 'a';
});
$later = new Scope\Instance();
everywhere('its own class', fn () => [Table::$rows, Table::once()], $a, $b, $later);
everywhere('lists', fn () => App::$plugins, $a, $b, $later);
everywhere('maps', fn () => App::$options, $a, $b);
everywhere('others', fn () => [App::$flag, $GLOBALS['from_file'], App::$container], $a, $b);
everywhere("the loader's own", fn () => App::$loaded, $a, $b);

$a->run(fn () => [new Constructed(), new Evaluated(), new Wrapped(), report_error(fn () => new Broken())]);
new ByRoot();
everywhere('more', fn () => [Constructed::$state, Evaluated::$value, ByRoot::$value, filesize('wrapped://')], $a, $b);
everywhere('a file that throws', fn () => end(App::$plugins), $a, $b);

serve_in($a, function () {
    $_GET['user'] = 'ada';
    set_error_handler($handler = fn ($type, $message) => print("$message, in " . App::$name . " for $_GET[user]; "));
    new Noisy();
    var_dump(set_error_handler(null) === $handler);
})->show();

serve_in($a, function () {
    ob_start(fn ($text) => $text ? "$text, filtered in " . App::$name : '', 1);
    new Prints();
})->show();

$fiber = begin_in($a, fn () => new Slow());
everywhere('while a file waits', fn () => App::$name, $a, $b);
finish($fiber);
everywhere('after that', fn () => Slow::$value, $a, $b);

$a->run(fn () => $load('Own'));
everywhere('included by an instance', fn () => Own::$value, $a, $b);
?>
--EXPECT--
its own class: [{"seen":"root"},2] [{"seen":"root","own":"a"},2] [{"seen":"root"},2] [{"seen":"root"},2]
lists: ["core","plugin"] ["core","a","plugin"] ["core","plugin"] ["core","plugin"]
maps: {"kept":1,"added":1} {"kept":1,"own":"a","added":1} {"kept":1,"added":1}
others: [true,1,"of the root"] [true,1,"a"] [true,1,"of the root"]
the loader's own: ["Plugin","Table","done","done"] [] []
Exception: cannot load
more: ["ready",1,"set",3] ["ready",1,"set",3] ["ready",1,"set",3]
a file that throws: "broken" "broken" "broken"
response: 200 [] printed for nobody; old, in a for ada; bool(true)
response: 200 [] printed, filtered in a
while a file waits: "root" "a" "root"
after that: "root" "root" "root"
included by an instance: "default" "a" "default"
