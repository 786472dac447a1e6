--TEST--
A call blocks wherever suspending could show another request something half done
--FILE--
<?php
require __DIR__ . '/waits.inc';

$folder = temporary_folder();
function nap(): bool
{
    return suspends(fn () => usleep(200))[0];
}

final class Napper
{
    public function __construct(private ?ArrayObject $log = null)
    {
    }

    public function __get(string $name): bool
    {
        return nap();
    }

    public function __destruct()
    {
        $this->log?->append(nap());
    }
}

file_put_contents("$folder/once.php", '<?php return nap();');
$shared = new Napper();
// The file has the loader's class as its scope.
file_put_contents("$folder/loaded.php", '<?php return fn () => [$pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), nap()][1];');
eval('namespace Scope\Adapters; final class Loader { static function load($file) { return require $file; } }');
$places = [
    'the handler' => [nap(...), true],
    'array_map()' => [fn () => array_map(nap(...), [1])[0], true],
    'a generator' => [fn () => (fn () => yield nap())()->current(), true],
    'an inner scope' => [fn () => (new Scope())->run(nap(...)), true],
    'include' => [fn () => include "$folder/once.php", true],
    "__get() of the instance's object" => [fn () => (new Napper())->nap, true],
    "__get() of the root's" => [fn () => $shared->nap, false],
    "a closure from a shared loader's file, which connects" => [Scope\Adapters\Loader::load("$folder/loaded.php"), true],
    'require_once' => [fn () => [copy("$folder/once.php", "$folder/2.php"), require_once "$folder/2.php"][1], false],
    'usort()' => [function () {
        $list = [1, 2];
        usort($list, function () use (&$answer) {
            return (int) $answer = nap();
        });
        return $answer;
    }, false],
    'a destructor' => [fn () => [(bool) new Napper($log = new ArrayObject()), $log[0]][1], false],
    'an autoloader' => [function () {
        spl_autoload_register(function () use (&$answer) {
            $answer = nap();
        });
        return class_exists('Missing') ?: $answer;
    }, false],
    'a fiber that is not the loop\'s' => [fn () => [$fiber = new Fiber(nap(...)), $fiber->start(), $fiber->getReturn()][2], false],
];
foreach ($places as $place => [$call, $expected]) {
    check($place, request($call), $expected);
}

$nap = fn () => usleep(200);
check('a request without an instance', (new Request($nap, null))->isWaiting(), false);
$fiber = new Fiber((new Scope\Instance())->run(...));
$fiber->start($nap);
check('boot', $fiber->isTerminated());
Scope\serve($nap, [], new Client(), new Scope\Instance());
check('{main}', Loop::$isWatching && Loop::turn(0) && Loop::$isWatching, false);
report('places');
?>
--EXPECT--
places: 16 checks
