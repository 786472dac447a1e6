--TEST--
In instances, a destructor gets no other instance's statics, and only shared objects' __get() holds output back
--FILE--
<?php
require __DIR__ . '/../instance/instances.inc';

final class Service
{
    public static string $owner = 'root';
    public static ?self $kept = null;
    public $self;
    public function __construct(private ArrayObject $log, private string $name)
    {
    }
    public function __destruct()
    {
        $this->log[] = "$this->name: " . self::$owner . ', ' . ($_GET['user'] ?? 'nobody');
        self::$owner .= $this->self ? ' changed' : '';
    }
}
final class Model
{
    public function __get($name)
    {
        echo '.';
        flush();
    }
}
$log = new ArrayObject();
[$a, $b] = [new Scope\Instance(), new Scope\Instance()];
$a->run(fn () => Service::$owner = 'a');
$b->run(fn () => Service::$owner = 'b');
$litter = fn ($name) => function () use ($log, $name) {
    $_GET['user'] = 'ada';
    $own = new Service($log, $name);
    $own->self = $own;
};
$keep = fn ($name) => function () use ($log, $name) {
    $_GET['user'] = $name;
    Service::$kept = new Service($log, $name);
};
$collect = function () {
    $_GET['user'] = 'bob';
    gc_collect_cycles();
};

serve_in($a, $litter('collected by another instance'));
serve_in($b, $collect);
serve_in($a, $litter('collected by the next request'));
serve_in($a, $collect);
serve_in($a, $litter('collected by the root'));
gc_collect_cycles();
serve_in($a, $keep('replaced'));
serve_in($a, $keep('closed'));
everywhere('statics', fn () => Service::$owner, $a, $b);
$a->close();
$waiting = begin_in($b, function () use ($litter) {
    $litter('while its request waits')();
    Fiber::suspend();
});
gc_collect_cycles();
finish($waiting);
echo implode("\n", (array) $log), "\n";

$models = ["the root's" => new Model(), "its boot's" => $b->run(fn () => new Model()), 'its own' => null];
foreach ($models as $name => $model) {
    $client = new Client();
    serve_in($b, function () use ($model, $client, &$sent) {
        ($model ?? new Model())->name;
        $sent = $client->body;
    }, $client);
    echo "$name: ", $sent ? 'writes' : 'queues', "\n";
}
?>
--EXPECT--
statics: "root" "a" "b"
collected by another instance: root, nobody
collected by the next request: root, nobody
collected by the root: root, nobody
replaced: a, nobody
closed: a, nobody
while its request waits: b, ada
the root's: queues
its boot's: writes
its own: writes
