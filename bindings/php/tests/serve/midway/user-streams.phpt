--TEST--
A wrapper or a filter finishes in the request that opened it, or in none, whoever drops its stream
--EXTENSIONS--
xmlwriter
--INI--
zend.enable_gc=1
log_errors=1
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('error_log', FOLDER . '/log');

function tell(): bool
{
    $GLOBALS['seen'][$_GET['user'] ?? 'nobody'] = true;
    $_GET['touched'] = true;
    $GLOBALS['last_words']?->__invoke();
    return true;
}
// phpcs:disable PSR1.Methods.CamelCapsMethodName
final class Wrapper
{
    public $context;
    public function __call($name, $arguments)
    {
        if ($name === 'stream_write') {
            $GLOBALS['sizes'][] = strlen($arguments[0]);
        }
        return match ($name) {
            'stream_write' => tell() ? strlen($arguments[0]) : 0,
            'stream_flush', 'stream_close', 'dir_closedir' => tell(),
            'stream_read' => Fiber::suspend() ?? 'text',
            'url_stat', 'dir_readdir' => false,
            default => true,
        };
    }
}
final class Filter extends php_user_filter
{
    public function filter($in, $out, &$consumed, $closing): int
    {
        while (stream_bucket_make_writeable($in)) {
            Fiber::suspend();
        }
        $closing && tell();
        return PSFS_PASS_ON;
    }
    public function onClose(): void
    {
        tell();
    }
}
function in(string $user, Closure $handler, Client $client = new Client()): Fiber
{
    return begin($handler, $client, ['QUERY_STRING' => "user=$user"]);
}
function drop(): void
{
    $GLOBALS['seen'] = [];
    $GLOBALS['shared'] = null;
    gc_collect_cycles();
    $GLOBALS['places'][] = implode('+', array_keys($GLOBALS['seen'])) ?: 'never';
}

$last_words = null;
stream_wrapper_register('early', Wrapper::class);
stream_filter_register('early', Filter::class);
$shared = [fopen('early://', 'w'), fopen('php://filter/write=early/resource=php://memory', 'w')];
in('bob', drop(...));
echo "the server's: ", implode($places), "\n";
serve(fn () => stream_wrapper_register('late', Wrapper::class) && stream_filter_register('late.*', Filter::class));

$kinds = [
    'wrapper' => fn () => [$stream = fopen('early://', 'w'), fwrite($stream, 'text')],
    'later wrapper' => fn () => fopen('late://', 'w'),
    'directory' => fn () => new DirectoryIterator('early://'),
    'SplFileObject' => fn () => new SplFileObject('early://', 'w'),
    'XMLWriter' => fn () => [$writer = new XMLWriter(), $writer->openUri('early://a'), $writer->writeElement('a')],
    'under a filter' => fn () => [$stream = fopen('php://filter/write=convert.base64-encode/resource=early://', 'w'), fwrite($stream, 'A')],
    'filter' => fn () => [$stream = fopen('php://memory', 'w'), stream_filter_append($stream, 'early')],
    'later filter' => fn () => fopen('php://filter/write=late.one/resource=php://memory', 'w'),
];
foreach ($kinds as $kind => $open) {
    $places = [];
    foreach ([false, true] as $is_cycle) {
        $keep = function () use ($open, $is_cycle) {
            $GLOBALS['shared'] = $holder = (object) ['stream' => $open()];
            $holder->self = $is_cycle ? $holder : null;
        };
        // By itself; by another while it waits; by another, and by the server, when it has ended.
        in('ada', fn () => [$keep(), drop()]);
        $waiting = in('ada', fn () => [$keep(), Fiber::suspend()]);
        in('bob', drop(...));
        finish($waiting);
        in('ada', $keep);
        in('bob', drop(...));
        in('ada', $keep);
        drop();
    }
    echo "$kind: ", implode(' ', $places), "\n";
}
echo 'the server: ', json_encode($_GET), "\n";

$seen = $sizes = [];
in('ada', fn () => $GLOBALS['shared'] = fopen('early://', 'w'));
in('bob', fn () => [fwrite($GLOBALS['shared'], str_repeat('x', 9000)), fclose($GLOBALS['shared'])]);
echo 'asked for: ', implode(array_keys($seen)), ' ', implode(' ', $sizes), "\n";

foreach (['exits' => fn () => exit('bye'), 'throws' => fn () => throw new Exception('secret')] as $name => $last_words) {
    race($name, function () {
        $GLOBALS['shared'] = fopen('early://', 'w');
        Fiber::suspend();
        return 'goes on';
    }, fn () => ($GLOBALS['shared'] = null) . 'goes on');
    serve(fn () => $GLOBALS['shared'] = fopen('early://', 'w'));
    $shared = null;
}
$last_words = null;
echo 'logged: ', substr_count(file_get_contents(FOLDER . '/log'), 'Uncaught Exception: secret'), "\n";

$close = fn () => json_encode(@fclose($GLOBALS['shared']));
$shared = fopen('early://', 'r');
race('closed under a read', fn () => fread($GLOBALS['shared'], 4), $close);
$shared = fopen('php://filter/write=early/resource=php://memory', 'w');
$write = fn () => json_encode(is_int(fwrite($GLOBALS['shared'], 'text')));
race('closed under a filter', $write, $write, $close);
echo 'closed afterwards: ', $close(), "\n";

$count = count(get_resources());
serve(fn () => stream_wrapper_register('brief', Wrapper::class) && stream_wrapper_unregister('brief'));
echo 'wrappers left behind: ', count(get_resources()) - $count, "\n";
?>
--EXPECT--
the server's: nobody
wrapper: ada ada nobody nobody ada ada nobody nobody
later wrapper: ada ada nobody nobody ada ada nobody nobody
directory: ada ada nobody nobody ada ada nobody nobody
SplFileObject: ada ada nobody nobody ada ada nobody nobody
XMLWriter: ada ada nobody nobody ada ada nobody nobody
under a filter: ada ada nobody nobody ada ada nobody nobody
filter: ada ada nobody nobody ada ada nobody nobody
later filter: ada ada nobody nobody ada ada nobody nobody
the server: []
asked for: bob 8192 808
exits: bye | goes on
throws: goes on | goes on
logged: 2
closed under a read: text | false
closed under a filter: true | true | false
closed afterwards: true
wrappers left behind: 0
