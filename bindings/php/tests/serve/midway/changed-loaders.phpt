--TEST--
A suspended request passes over no autoloader when another changes the list
--FILE--
<?php
require __DIR__ . '/midway.inc';

final class Loader
{
    public static function register(): void
    {
        spl_autoload_register([new self(), 'load']);
    }

    public static function clear(): void
    {
        foreach (spl_autoload_functions() as $loader) {
            spl_autoload_unregister($loader);
        }
    }

    private function load(string $class): void
    {
        str_starts_with($class, 'Found') && eval("class $class {}");
    }
}

$calls = 0;
$slow = function () use (&$calls) {
    $calls++;
    Fiber::suspend();
    Fiber::suspend();
};
$changes = [
    'prepends after a gap' => fn () => spl_autoload_register(fn () => null, true, true),
    'appends after a gap' => fn () => array_map(fn () => spl_autoload_register(fn () => null), range(1, 20)),
    'unregisters the running one' => fn () => spl_autoload_unregister($slow),
];
$number = 0;
foreach ($changes as $title => $change) {
    foreach ([class_exists(...), spl_autoload_call(...)] as $load) {
        Loader::clear();
        $gaps = [fn () => null, fn () => null];
        array_map(spl_autoload_register(...), [...$gaps, $slow]);
        Loader::register();
        array_map(spl_autoload_unregister(...), $gaps);
        $class = 'Found' . ++$number;
        race($title, function () use ($load, $class) {
            $load($class);
            return class_exists($class, false) ? 'found' : 'missed';
        }, fn () => $change() ? 'changed' : '');
    }
}

Loader::clear();
spl_autoload_register($slow);
spl_autoload_register(function () {
    spl_autoload_register($brief = fn () => null);
    spl_autoload_unregister($brief);
    Fiber::suspend();
});
$calls = 0;
race('its own changes repeat nothing', fn () => json_encode(class_exists('Missing')), fn () => 'idle');
echo $calls, "\n";
?>
--EXPECT--
prepends after a gap: found | changed
prepends after a gap: found | changed
appends after a gap: found | changed
appends after a gap: found | changed
unregisters the running one: found | changed
unregisters the running one: found | changed
its own changes repeat nothing: false | idle
1
