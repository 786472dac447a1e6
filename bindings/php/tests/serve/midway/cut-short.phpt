--TEST--
Autoloaders and replacements work on for others, when a fatal error or a dropped fiber cuts one short
--INI--
default_socket_timeout=2
error_log=/dev/null
display_errors=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

Scope\on_retire(fn () => null);

final class Loader
{
    public static int $count = 0;

    public function __construct()
    {
        self::$count++;
    }

    public function __invoke(string $class): void
    {
    }

    public function __destruct()
    {
        self::$count--;
    }
}

// The first to load a class pauses, and then meets its end.
spl_autoload_register(function (string $class) {
    $GLOBALS['calls']++;
    $end = $GLOBALS['end'];
    $GLOBALS['end'] = null;
    spl_autoload_register($brief = new Loader());
    $end && preg_replace_callback('/b/', fn () => $end(Fiber::suspend()), 'abc');
    spl_autoload_unregister($brief);
    str_starts_with($class, 'Found') && eval("class $class {}");
});

function after(): string
{
    foreach (array_slice(spl_autoload_functions(), 1) as $loader) {
        spl_autoload_unregister($loader);
    }
    unset($loader);
    $GLOBALS['calls'] = 0;
    class_exists('Missing');
    return "$GLOBALS[calls] call, " . Loader::$count . ' kept';
}

$calls = 0;
$ends = [
    'dropped' => fn () => print 'resumed',
    'exit' => fn () => exit,
    'fatal in a child' => fn () => (new Fiber(fn () => eval('function after() {}')))->start(),
    'fatal' => fn () => eval('function after() {}'),
];
$replace = fn () => preg_replace_callback('/b/', fn () => Fiber::suspend() ?? preg_match('/z/', 'aaaaz'), 'abcdb');

// All start before the first fatal error retires the worker.
$rounds = [];
foreach (array_keys($ends) as $number => $name) {
    $handlers = [
        fn () => class_exists("Found$number"),
        fn () => print get_class(new ("Found$number")()),
        fn () => print $replace(),
        fn () => print after(),
    ];
    foreach ($handlers as $handler) {
        $client = new Client();
        $client->before = fn ($method) => $method === 'sleep' ? Fiber::suspend() : null;
        $rounds[$name][] = [begin(fn () => [Fiber::suspend(), $handler()], $client), $client];
    }
}
foreach ($ends as $name => $end) {
    [$fibers, $clients] = [array_column($rounds[$name], 0), array_column($rounds[$name], 1)];
    unset($rounds[$name]);
    $last = array_pop($fibers);
    array_map(fn ($fiber) => $fiber->resume(), $fibers);
    if ($name === 'dropped') {
        unset($fibers[0]);
    }
    finish(...$fibers);
    finish($last);
    echo "$name: ", implode(' | ', array_column(array_slice($clients, 1), 'body')), "\n";
}
?>
--EXPECT--
dropped: Found0 | a1cd1 | 1 call, 0 kept
exit: Found1 | a1cd1 | 1 call, 0 kept
fatal in a child: Found2 | a1cd1 | 1 call, 0 kept
fatal: Found3 | a1cd1 | 1 call, 0 kept
