--TEST--
Instances stay apart when a load, a run() or a close() is interrupted
--INI--
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $name = 'root';
    public static $kept;
}

spl_autoload_register(loader_of([
    'Exits' => 'class Exits { static $value; } Exits::$value = 1; exit;',
    'Waits' => 'class Waits { static $value = 0; } Fiber::suspend(); Waits::$value = 1;',
    'Collects' => 'class Collects { static $value; } Collects::$value = 1; gc_collect_cycles(); Collects::$value++;',
    'Counts' => 'static $n = 3; class Counts { static $value; } Counts::$value = $n;',
    'Makes' => 'class Makes { static $made, $value; } Makes::$made = new Scope\Instance(); Makes::$value = 4;',
    'Log' => 'class Log { static $value; } Log::$value = 5;',
]));
[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
$a->run(fn () => App::$name = 'a');

serve_in(new Scope\Instance(), fn () => new Exits());
begin_in(new Scope\Instance(), fn () => new Waits());
$a->run(fn () => [new Collects(), new Counts(), new Makes()]);
$values = fn () => [Exits::$value, Waits::$value, Collects::$value, Counts::$value, Makes::$value];
everywhere('loads', $values, $a, $b, Makes::$made);

$a->run(function () {
    set_error_handler(fn () => [Log::$value++, gc_collect_cycles()]);
    eval('class Early { static $value = 0; } function old($a = 1, $b) {} class After { static $value = 0; }');
    Early::$value = After::$value = 6;
});
everywhere('a switch while compiling', fn () => [Log::$value, Early::$value, After::$value], $a, $b);

eval(PHP_VERSION_ID >= 80400
    ? 'class Hooked { public $next { get { static $n = 0; return ++$n; } } }'
    : 'class Hooked { function __get($name) { static $n = 0; return ++$n; } }');
everywhere('a property that counts', fn () => (new Hooked())->next, $a, $b, $a);

$fiber = new Fiber(fn () => $a->run(fn () => print(Fiber::suspend() . App::$name . "\n")));
$fiber->start();
$fiber->resume('resumed by ' . App::$name . ' in ');

$a->run(fn () => serve_in($a, function () use ($a, $b) {
    serve_in($b, fn () => print(App::$name))->show('another instance');
    serve(fn () => print(App::$name))->show('no instance');
    $a->run(fn () => print('run'));
})->show('nested'));

$b->run(fn () => App::$kept = new Fiber(fn () => exit()))->start();
$b->run(fn () => print("boot's fiber has exited: "));
var_dump($b->isReusable());

$a->run(fn () => register_shutdown_function(fn () => print(Fiber::suspend() . App::$name . "\n")));
$fiber = new Fiber($a->close(...));
$fiber->start();
report_error(fn () => $a->run(fn () => null));
$fiber->resume('closing ');

$b->run(fn () => register_shutdown_function(Fiber::suspend(...)));
(new Fiber(fn () => [$b->close(), print("a dropped fiber went on\n")]))->start();

(function () {
    $instance = new Scope\Instance();
    $instance->run(function () use (&$instance) {
        register_shutdown_function(fn () => [print("dropped by its own callback\n"), exit(3)]);
        return Scope::getCurrent()->bind(function () use (&$instance) {
            $instance = null;
        });
    })();
})();

$last = new Scope\Instance();
$last->run(fn () => register_shutdown_function(fn () => print("closed after its request\n")));
$unfinished = begin_in($last, fn () => new Waits() && Fiber::suspend());
ob_start(fn ($output) => $output . (new Scope\Instance())->run(fn () => "made late\n"));
?>
--EXPECT--
loads: [1,0,2,3,4] [1,0,2,3,4] [1,0,2,3,4] [1,0,2,3,4]
a switch while compiling: [5,0,0] [6,6,6] [5,0,0]
a property that counts: 1 1 1 2
resumed by root in a
nested: 200 [] another instance: 200 [] root
no instance: 200 [] a
run
boot's fiber has exited: bool(false)
Error: Cannot run in an instance that is closed
closing a
dropped by its own callback
closed after its request
made late
