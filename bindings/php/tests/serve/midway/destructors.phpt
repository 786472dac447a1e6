--TEST--
A destructor runs in the request that made its object, or in none, whoever drops or collects it
--EXTENSIONS--
session
--INI--
zend.enable_gc=1
log_errors=1
opcache.file_update_protection=0
--FILE--
<?php
require __DIR__ . '/midway.inc';
ini_set('error_log', FOLDER . '/log');
ini_set('session.save_path', FOLDER);

trait Tells
{
    public $self;
    public static array $seen = [];
    public function __destruct()
    {
        Early::$seen[] = $_GET['user'] ?? 'nobody';
        $_GET['touched'] = true;
        ini_set('user_agent', 'touched');
        echo '[destructed]';
    }
}
class Early
{
    use Tells;
}
$early = new Early();
serve(fn () => require script('
    class Plain {}
    class Late extends Plain { use Tells; }
    class Listed extends ArrayObject { use Tells; }
    class Heir extends Late { function __clone() {} }'));

$kinds = [
    'declared at boot' => fn () => new Early(),
    'declared later' => fn () => new Late(),
    'inherited' => fn () => new Heir(),
    'internal parent' => fn () => new Listed(),
    'anonymous' => fn () => eval('return new class { public $self; function __destruct() { new Early(); } };'),
    'clone' => fn () => clone ($GLOBALS['originals'][] = new Late()),
    '__clone' => fn () => clone ($GLOBALS['originals'][] = new Heir()),
    'unserialized' => fn () => unserialize('O:4:"Late":0:{}'),
];
function in(string $user, Closure $handler, Client $client = new Client()): Fiber
{
    return begin($handler, $client, ['QUERY_STRING' => "user=$user"]);
}
function drop(): void
{
    $GLOBALS['shared'] = null;
    gc_collect_cycles();
}
foreach ($kinds as $kind => $make) {
    Early::$seen = $bodies = [];
    foreach ([false, true] as $is_cycle) {
        $keep = function () use ($make, $is_cycle) {
            $GLOBALS['shared'] = $object = $make();
            $object->self = $is_cycle ? $object : null;
        };
        $other = function () {
            drop();
            echo isset($_GET['touched']), ini_get('user_agent');
        };
        // By itself; by another while it waits; by another, and by the server, when it has ended.
        in('ada', function () use ($keep) {
            $keep();
            drop();
        }, $own = new Client());
        $waiting = in('ada', function () use ($keep) {
            $keep();
            Fiber::suspend();
        }, $live = new Client());
        in('bob', $other, $first = new Client());
        finish($waiting);
        in('ada', $keep);
        in('bob', $other, $second = new Client());
        in('ada', $keep);
        drop();
        $bodies[] = "$own->body,$live->body,$first->body,$second->body";
    }
    echo "$kind: ", implode(' ', Early::$seen), ' ', implode(array_unique($bodies)), "\n";
}
echo 'the server: ', json_encode([$_GET, ini_get('user_agent')]), "\n";

Early::$seen = [];
in('bob', function () {
    $GLOBALS['early'] = null;
}, $client = new Client());
echo "the server's, dropped in a request: ", implode(Early::$seen), " '$client->body'\n";

final class Acts
{
    public $self;
    public function __construct(private Closure $action)
    {
        $this->self = $this;
    }
    public function __destruct()
    {
        ($this->action)();
    }
}
$throws = fn () => throw new Exception('secret');
$exits = fn () => exit('bye');
foreach (compact('throws', 'exits') as $name => $action) {
    race("own $name", function () use ($action) {
        new Acts($action);
        gc_collect_cycles();
        return 'goes on';
    });
    race(
        "another's $name",
        function () use ($action) {
            new Acts($action);
            Fiber::suspend();
            return 'goes on';
        },
        function () {
            gc_collect_cycles();
            return 'goes on';
        },
    );
    serve(fn () => new Acts($action));
    gc_collect_cycles();
}
echo 'logged: ', substr_count(file_get_contents(FOLDER . '/log'), 'Uncaught Exception: secret'), "\n";
try {
    new Acts($throws);
    gc_collect_cycles();
} catch (Exception) {
    echo "the server catches its own\n";
}
serve(function () {
    foreach ($GLOBALS['originals'] as $i => $original) {
        unset($GLOBALS['originals'][$i]);
    }
});
?>
--EXPECT--
declared at boot: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
declared later: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
inherited: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
internal parent: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
anonymous: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
clone: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
__clone: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
unserialized: ada ada nobody nobody ada ada nobody nobody [destructed],[destructed],,
the server: [[],""]
the server's, dropped in a request: nobody ''
own throws: Exception: secret
another's throws: goes on | goes on
own exits: bye
another's exits: bye | goes on
logged: 2
the server catches its own
