--TEST--
require_once returns only when its file has run
--INI--
default_socket_timeout=2
opcache.file_update_protection=0
--FILE--
<?php
require __DIR__ . '/midway.inc';

function needs(string $file, string $constant): Closure
{
    return function () use ($file, $constant) {
        require_once $file;
        return (int) defined($constant);
    };
}

$file = script('Fiber::suspend(); define("A", 1);');
race('waits', needs($file, 'A'), needs($file, 'A'), needs(dirname($file) . '/./' . basename($file), 'A'));

$file = script('Fiber::suspend(); define("B", 1);');
race('behind a plain include', fn () => include $file, needs($file, 'B'));

[$left, $right] = [script(''), script('')];
file_put_contents($left, "<?php Fiber::suspend(); require_once '$right'; define('L', 1);");
file_put_contents($right, "<?php Fiber::suspend(); require_once '$left'; define('R', 1);");
race('in a circle', needs($left, 'L'), needs($right, 'R'));

$file = script('Fiber::suspend(); $GLOBALS["tries"]++ or throw new Exception("first try"); define("C", 1);');
$tries = 0;
race('after a failure', needs($file, 'C'), needs($file, 'C'));

$file = script('function declared() {} class Declared {} $f = fn () => 1; Fiber::suspend();
    $GLOBALS["tries"]++ > 1 or throw new Exception("again"); define("D", $f());');
$tries = 0;
race('with declarations', needs($file, 'D'), needs($file, 'D'), needs($file, 'D'));

$file = script('namespace Shop; function early() { return 1; } if (true) { function conditional() {} }
    final class Cart implements \Countable { function count(): int { return 1; } }
    \Fiber::suspend(); $GLOBALS["tries"]++ > 0 or throw new \Exception("first");
    if (true) { function late() { return early(); } }
    $GLOBALS["tries"] > 2 or throw new \Exception("second"); define("H", late() + count(new Cart()));');
$tries = 0;
race('with declarations as it runs', needs($file, 'H'), needs($file, 'H'), needs($file, 'H'));

// The lexer warns of this escape, which calls the output handler.
$file = script('if (true) { function octal() { return "\400"; } }
    Fiber::suspend(); $GLOBALS["tries"]++ or throw new Exception("first try"); define("K", 1);');
$tries = 0;
$handled = function () use ($file) {
    ob_start(fn () => include script('return "";'), 1);
    try {
        return needs($file, 'K')();
    } finally {
        ob_end_clean();
    }
};
race('with an include while the lexer runs', $handled, $handled);

$file = script('static $runs = [0]; $runs[0]++; Fiber::suspend();
    $GLOBALS["tries"]++ or throw new Exception("first try"); $runs === [1] && define("I", 1);');
$tries = 0;
race('with a static variable', needs($file, 'I'), needs($file, 'I'), needs($file, 'I'));

$file = script('class Page implements Stringable { function __toString(): string { return ""; } }
    echo "x"; flush(); define("J", 1);');
$client = new Client();
$client->before = fn ($method) => $method !== 'write';
serve(fn () => include $file, [], $client);
race('after a client was lost in a plain include', needs($file, 'J'));

$file = script('echo str_repeat("x", 9000); flush(); function lost() {} define("E", 1);');
$client = new Client();
$client->before = fn ($method) => $method !== 'write';
serve(needs($file, 'E'), [], $client);
race('after a lost client', needs($file, 'E'));

$file = script('Fiber::suspend(); define("F", 1);');
$stuck = begin(needs($file, 'F'));
race('bounded', needs($file, 'F'));
$stuck = null;
race('after a dropped fiber', needs($file, 'F'));

// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Slow
{
    public $context;
    private string $text = '<?php Fiber::suspend(); define("G", 1);';
    public function stream_open()
    {
        Fiber::suspend();
        return true;
    }
    public function stream_read()
    {
        Fiber::suspend();
        [$text, $this->text] = [$this->text, ''];
        return $text;
    }
    public function stream_eof()
    {
        return $this->text === '';
    }
    public function stream_stat()
    {
        return [];
    }
    public function stream_set_option()
    {
        return false;
    }
}
stream_wrapper_register('slow', 'Slow');
race('through a wrapper', fn () => require_once 'slow://a', function () {
    Fiber::suspend();
    return needs('slow://a', 'G')();
});
?>
--EXPECTF--
waits: 1 | 1 | 1
behind a plain include: 1 | 1
in a circle: 1 | 1
after a failure: Exception: first try | 1
with declarations: Exception: again | Exception: again | 1
with declarations as it runs: Exception: first | Exception: second | 1
with an include while the lexer runs: Exception: first try | 1
with a static variable: Exception: first try | 1 | 1
after a client was lost in a plain include: x1
after a lost client: 1
bounded: RuntimeException: Timed out waiting for another request to load /%s
after a dropped fiber: 1
through a wrapper: 1 | 1
