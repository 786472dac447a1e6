--TEST--
A request that needs a class waits while another is loading it
--INI--
default_socket_timeout=2
opcache.file_update_protection=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

$sources = array_map(script(...), [
    'Plain' => 'class Plain {}',
    'Child' => 'class Child extends Base implements Marker { use Mixin; }',
    'Base' => 'class Base {}',
    'Marker' => 'interface Marker {}',
    'Mixin' => 'trait Mixin {}',
    'Elder' => 'class Elder {}',
    'Maker' => 'class Maker { function make(): Maker {} }',
    'Middle' => 'class Middle extends Maker { function make(): Last {} }',
    'Last' => 'class Last extends Middle {}',
    'Shop' => 'class Shop { function a(): Good {} function b(): Good {} }',
    'Good' => 'class Good {}',
    'Bakery' => 'class Bakery extends Shop { function a(): Bread {} function b(): Cake {} }',
    'Dairy' => 'class Dairy extends Shop { function a(): Milk {} }',
    'Bread' => 'class Bread extends Good {}',
    'Cake' => 'class Cake extends Good {}',
    'Milk' => 'class Milk extends Good {}',
    'Limits' => 'class Limits { const SIZE = 7; }',
    'Settings' => 'class Settings { const OUTER = self::INNER + 1; const INNER = Limits::SIZE; }',
    'Itself' => 'class_exists("Itself"); class Itself {}',
    'Flaky' => 'class Flaky {}',
    'Stuck' => 'class Stuck {}',
]);
$runs = [];
spl_autoload_register(function ($name) use ($sources, &$runs) {
    $runs[$name] = ($runs[$name] ?? 0) + 1;
    Fiber::getCurrent() && Fiber::suspend();
    if ($name === 'Flaky' && $runs[$name] === 1) {
        throw new Exception('first try');
    }
    isset($sources[$name]) && require $sources[$name];
});
function make(string $class, int $delay = 0): Closure
{
    return function () use ($class, $delay) {
        while ($delay--) {
            Fiber::suspend();
        }
        return (new $class())::class;
    };
}

race('plain', make('Plain'), make('plain'), make('Plain'));
race('while its parent loads', make('Child'), make('Child', 1), make('Child', 2), make('Base', 2));
$declaration = script('class Heir extends Elder {}');
race('declared by a file', fn () => require $declaration, make('Heir'));
serve(fn () => new Maker());
race('in a circle', make('Middle'), make('Last'));
serve(fn () => [new Shop(), new Good(), class_exists('Settings')]);
race('for variance', make('Bakery'), make('Dairy'), make('Bakery', 2));
race('constants', fn () => Settings::OUTER, fn () => Settings::OUTER);
race('recursion', make('Itself'), make('Itself'));
race('missing', make('Missing'), make('Missing'));
race('after a failure', make('Flaky'), make('Flaky'));
echo json_encode(array_filter($runs, fn ($count) => $count > 1)), "\n";

$stuck = begin(make('Stuck'));
race('bounded', make('Stuck'));
$waiter = begin(make('Stuck'), $client = new Client('', true));
$stuck = null;
finish($waiter);
echo 'after a dropped fiber: ', $runs['Stuck'], ' ', (int) class_exists('Stuck', false), "\n";
?>
--EXPECT--
plain: Plain | Plain | Plain
while its parent loads: Child | Child | Child | Base
declared by a file: 1 | Heir
in a circle: Middle | Last
for variance: Bakery | Dairy | Bakery
constants: 8 | 8
recursion: Itself | Itself
missing: Error: Class "Missing" not found | Error: Class "Missing" not found
after a failure: Exception: first try | Flaky
{"Missing":2,"Flaky":2}
bounded: RuntimeException: Timed out waiting for another request to load stuck
after a dropped fiber: 2 1
