--TEST--
Lazy objects and clones of internal kinds know their maker, and no object inherits the maker of its handle
--FILE--
<?php
require __DIR__ . '/midway.inc';

trait Tells
{
    public $value;
    public function __destruct()
    {
        $GLOBALS['seen'][] = $_GET['user'] ?? 'nobody';
    }
}
class Plain
{
    use Tells;
}
class Listed extends ArrayObject
{
    use Tells;
}
class Sealed
{
    use Tells;

    private function __clone()
    {
    }
    public function copy(): self
    {
        return clone $this;
    }
}
class Failing
{
    use Tells;

    public function __construct()
    {
        throw new Exception();
    }
}
function in(string $user, Closure $handler): Fiber
{
    return begin($handler, new Client(), ['QUERY_STRING' => "user=$user"]);
}

$kinds = ['clone' => fn () => clone ($GLOBALS['original'] = new Listed())];
$kinds['lazy'] = function () {
    if (PHP_VERSION_ID < 80400) {
        return new Plain();
    }
    $ghost = (new ReflectionClass(Plain::class))->newLazyGhost(fn () => null);
    $ghost->value;
    return $ghost;
};
foreach ($kinds as $kind => $make) {
    $seen = [];
    $maker = in('maker', function () use ($make) {
        $GLOBALS['shared'] = $make();
        Fiber::suspend();
    });
    in('dropper', fn () => $GLOBALS['shared'] = null);
    echo "$kind: ", implode(' ', $seen), "\n";
    finish($maker);
}

$seen = [];
$own = in('own', function () {
    $original = new Sealed();
    Fiber::suspend();
    $copies = array_map(fn () => $original->copy(), range(1, 100));
});
$other = in('other', function () {
    for ($i = 0; $i < 10; $i++) {
        try {
            new Failing();
        } catch (Exception) {
        }
    }
    Fiber::suspend();
});
finish($own);
finish($other);
echo 'handles: ', implode(' ', array_unique($seen)), "\n";
?>
--EXPECT--
clone: maker
lazy: maker
handles: own
