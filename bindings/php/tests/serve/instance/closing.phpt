--TEST--
Closing or dropping an instance runs boot's shutdown functions and frees everything
--FILE--
<?php
require __DIR__ . '/instances.inc';

class App
{
    public static $before = 'root';
    public static $service;
    public static $after = 'root';
}

class Service
{
    public $self;

    public function __construct(private string $name)
    {
    }

    public function __destruct()
    {
        echo "$this->name dies with ", App::$before, ' and ', App::$after, "\n";
    }
}

function boot(string $name): Scope\Instance
{
    $instance = new Scope\Instance();
    $instance->run(function () use ($name) {
        App::$before = App::$after = $name;
        App::$service = new Service('cycle');
        App::$service->self = App::$service;
        register_shutdown_function(fn () => print('shutdown of ' . App::$before . "\n"));
    });
    return $instance;
}

function close_one(): void
{
    $instance = boot('closed');
    serve_in($instance, fn () => register_shutdown_function(fn () => print('of the request')))->show();
    $weak = $instance->run(fn () => WeakReference::create(App::$service));
    $instance->close();
    var_dump($weak->get(), $instance->isReusable());
}

close_one();
boot('dropped');
echo "--\n";

(function () {
    $instance = new Scope\Instance();
    $instance->run(function () use ($instance) {
        $GLOBALS['itself'] = $instance;
        register_shutdown_function(fn () => fwrite(STDOUT, "shutdown of one that held itself\n"));
    });
})();
gc_collect_cycles();

function churn(int $count): void
{
    while ($count--) {
        $instance = new Scope\Instance();
        $instance->run(function () {
            App::$service = $GLOBALS['big'] = str_repeat('x', 10000 + mt_rand(0, 1));
            spl_autoload_register(fn () => null);
            set_error_handler(fn () => null);
            ini_set('precision', '3');
        });
        serve_in($instance, fn () => class_exists('Missing'));
        $count % 2 && $instance->close();
    }
}

churn(20);
$before = memory_get_usage();
churn(200);
echo 'grew by ', memory_get_usage() - $before < 2000 ? 'nothing' : memory_get_usage() - $before, "\n";

$last = boot('left open');
echo "end of script\n";
?>
--EXPECT--
response: 200 [] of the request
shutdown of closed
cycle dies with closed and closed
NULL
bool(false)
shutdown of dropped
cycle dies with dropped and dropped
--
shutdown of one that held itself
grew by nothing
end of script
shutdown of left open
cycle dies with left open and left open
