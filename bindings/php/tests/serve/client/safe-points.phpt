--TEST--
Output suspends a request only above frames that are known to be harmless
--FILE--
<?php
require __DIR__ . '/../server.inc';
require __DIR__ . '/../../child.inc';

// Notes whether a flush here reaches the client at once.
function probe(): int
{
    $before = strlen($GLOBALS['client']->body);
    echo '.';
    flush();
    $GLOBALS['written'] = strlen($GLOBALS['client']->body) > $before;
    return 0;
}

define('FOLDER', temporary_folder());

function script(string $code): string
{
    file_put_contents($path = tempnam(FOLDER, ''), "<?php $code");
    return $path;
}

function steps()
{
    yield probe();
}
function delegated()
{
    yield from steps();
}

final class Thing implements ArrayAccess, IteratorAggregate, JsonSerializable
{
    public function offsetExists($key): bool
    {
        return true;
    }
    public function offsetGet($key): int
    {
        return probe();
    }
    public function offsetSet($key, $value): void
    {
    }
    public function offsetUnset($key): void
    {
    }
    public function getIterator(): Iterator
    {
        probe();
        return new EmptyIterator();
    }
    public function jsonSerialize(): int
    {
        return probe();
    }
    public function __toString()
    {
        return (string) probe();
    }
    public function __call($name, $arguments)
    {
        return probe();
    }
    public function __get($name)
    {
        return probe();
    }
    public function __sleep()
    {
        probe();
        return [];
    }
}
final class Mortal
{
    public function __destruct()
    {
        probe();
    }
}
final class Made
{
    public function __construct()
    {
        probe();
    }
}
spl_autoload_register(fn () => probe());

$places = [
    'function' => fn () => probe(),
    'call_user_func' => fn () => (call_user_func(...))('probe'),
    'array_map' => fn () => array_map('probe', [1]),
    'reflection' => fn () => (new ReflectionClass('Made'))->newInstance(),
    'inner scope' => fn () => (new Scope())->run((new Scope())->bind(probe(...))),
    'generator' => function () {
        foreach (delegated() as $step);
    },
    'SPL iterator' => fn () => iterator_to_array(new IteratorIterator(steps())),
    'getIterator' => function () {
        foreach (new Thing() as $step);
    },
    'offsetGet' => fn () => (new Thing())[0],
    '__call' => fn () => (new Thing())->missing(),
    '__toString' => fn () => 'a' . new Thing(),
    'include' => fn () => include script('probe();'),
    'eval' => fn () => eval('probe();'),
    'shutdown function' => fn () => register_shutdown_function('probe'),
    'require_once' => fn () => require_once script('array_map("probe", [1]);'),
    'autoloader' => fn () => class_exists('Missing'),
    '__get' => fn () => (new Thing())->missing,
    'destructor' => function () {
        new Mortal();
    },
    'comparison' => fn () => [new Thing()] == ['a'],
    'sort' => function () {
        $list = [1, 2];
        usort($list, 'probe');
    },
    'json_encode' => fn () => json_encode(new Thing()),
    'serialize' => fn () => @serialize(new Thing()),
    'error handler' => function () {
        set_error_handler(fn () => probe());
        return $undefined;
    },
];
$results = [];
foreach ($places as $name => $place) {
    $written = null;
    finish(begin($place, $client = new Client('', true)));
    $results[$client->body === '.' ? ($written ? 'writes' : 'queues') : 'loses'][] = $name;
}
foreach ($results as $result => $names) {
    echo "$result: ", implode(', ', $names), "\n";
}

$stream = fopen('php://output', 'w');
$write = fn () => fwrite($stream, str_repeat('x', 9000));
[$first, $second] = [begin($write, new Client('', true)), begin($write, new Client('', true))];
finish($first);
var_dump(@fclose($stream));
finish($second);
var_dump(fclose($stream));
?>
--EXPECT--
writes: function, call_user_func, array_map, reflection, inner scope, generator, SPL iterator, getIterator, offsetGet, __call, __toString, include, eval, shutdown function
queues: require_once, autoloader, __get, destructor, comparison, sort, json_encode, serialize, error handler
bool(false)
bool(true)
