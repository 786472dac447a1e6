--TEST--
Objects of every kind of class are destructed in their maker, and no object inherits the maker of its handle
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
class Hidden
{
    public static ?self $kept = null;

    private function __destruct()
    {
        $GLOBALS['seen'][] = $_GET['user'] ?? 'nobody';
    }
    public static function drop(): void
    {
        self::$kept = null;
    }
}
class Info extends SplFileInfo
{
    use Tells;
}
class File extends SplFileObject
{
    use Tells;
}
class Cursor extends ArrayIterator
{
    use Tells;
}
class Base
{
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
$kinds['reset to lazy'] = function () {
    $object = new Plain();
    if (PHP_VERSION_ID >= 80400) {
        (new ReflectionClass(Plain::class))->resetAsLazyGhost($object, fn () => null);
        $object->value;
    }
    return $object;
};
$kinds['private clone'] = fn () => (new Sealed())->copy()->copy();
$kinds['private destructor'] = fn () => (bool) Hidden::$kept = new Hidden();
$destructor = 'function __destruct() { $GLOBALS["seen"][] = $_GET["user"] ?? "nobody"; }';
spl_autoload_register(fn ($name) => $name === 'Alias' ? class_alias('Later', $name) : eval("class $name {}"));
foreach (['', 'extends Base', 'extends Loaded', 'extends Alias', 'extends ArrayIterator', 'extends stdClass'] as $parent) {
    $kinds["anonymous $parent"] = fn () => eval("return new class $parent { $destructor };");
}
foreach (['', 'extends Other', 'extends LogicException'] as $parent) {
    $kinds["trait $parent"] = fn () => eval("return new class $parent { use Tells; };");
}
$kinds['getIterator'] = fn () => (new ArrayObject([], 0, Cursor::class))->getIterator();
$kinds['getFileInfo'] = fn () => (new SplFileInfo(__FILE__))->getFileInfo(Info::class);
$kinds['getPathInfo'] = fn () => (new SplFileObject(__FILE__))->getPathInfo(Info::class);
$kinds['openFile'] = function () {
    ($info = new SplFileInfo(__FILE__))->setFileClass(File::class);
    return $info->openFile();
};
$kinds['current'] = function () {
    ($files = new GlobIterator(__FILE__))->setInfoClass(Info::class);
    return $files->current();
};
$kinds['foreach'] = function () {
    ($files = new RecursiveDirectoryIterator(__DIR__))->setInfoClass(Info::class);
    foreach (new RecursiveIteratorIterator($files) as $file) {
        return $file;
    }
};
foreach ($kinds as $kind => $make) {
    $maker = in('maker', function () use ($make) {
        $GLOBALS['shared'] = $make();
        Fiber::suspend();
    });
    $seen = [];
    in('dropper', fn () => $GLOBALS['shared'] = Hidden::drop());
    echo trim($kind), ': ', implode(' ', $seen), "\n";
    finish($maker);
}

foreach ([fn () => clone new Sealed(), fn () => (bool) new Hidden()] as $misuse) {
    try {
        $misuse();
    } catch (Error $error) {
        echo str_replace(' method', '', $error->getMessage()), "\n";
    }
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
reset to lazy: maker
private clone: maker
private destructor: maker
anonymous: maker
anonymous extends Base: maker
anonymous extends Loaded: maker
anonymous extends Alias: maker
anonymous extends ArrayIterator: maker
anonymous extends stdClass: maker
trait: maker
trait extends Other: maker
trait extends LogicException: maker
getIterator: maker
getFileInfo: maker
getPathInfo: maker
openFile: maker
current: maker
foreach: maker
Call to private Sealed::__clone() from global scope
Call to private Hidden::__destruct() from global scope
handles: own
