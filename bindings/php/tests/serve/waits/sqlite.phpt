--TEST--
SQLite's busy wait suspends, and a spoiled instance lets go of its locks
--EXTENSIONS--
pdo
pdo_sqlite
session
--FILE--
<?php
require __DIR__ . '/waits.inc';

$source = 'sqlite:' . temporary_folder() . '/database';
($own = new PDO($source))->exec('CREATE TABLE items (name TEXT); INSERT INTO items VALUES ("a"), ("b")');
$insert = fn (int $seconds = 30) => (new PDO($source, options: [PDO::ATTR_TIMEOUT => $seconds]))->exec('INSERT INTO items VALUES ("c")');

$holder = new Request(fn () => [($database = new PDO($source))->exec('BEGIN IMMEDIATE'), Fiber::suspend(), $database->exec('COMMIT')]);
$waiter = new Request($insert);
check('a writer waits for the lock', $waiter->isWaiting());
$cancelled = new Request($insert);
Scope\cancel($cancelled->scope);
check('the wait can be cancelled', $cancelled->finish(), CANCELLED);
check('with no time to wait it fails as usual', request(fn () => $insert(0)), '~database is locked~');
check('a wait that has to block is bounded', request(function () use ($insert) {
    ini_set('scope.blocking_timeout', '0.02');
    ini_set('error_log', '/dev/null');
    $start = time();
    return [outcome($insert), time() - $start < 25];
}, null), ['~database is locked~', true]);
$holder->fiber->resume();
check('then it writes', $waiter->finish(), 1);
check('a transaction that ended spoils nothing', $holder->instance->isReusable());

$instance = new Scope\Instance();
$kept = request(function () use ($source) {
    ($database = new PDO($source))->exec('BEGIN; DELETE FROM items');
    return $database;
}, $instance);
check('one that a statement began spoils the instance', $instance->isReusable(), false);
check('it is rolled back at once', [$insert(0), $own->query('SELECT count(*) FROM items')->fetchColumn()], [1, 4]);

$instance = new Scope\Instance();
$kept = $instance->run(fn () => (new PDO($source))->query('SELECT * FROM items'));
check('a result that is half read holds a lock', outcome(fn () => $insert(0)), '~database is locked~');
$instance->close();
check('until the instance is closed', $insert(0), 1);

final class Handler extends SessionHandler
{
    public ?PDO $database = null;

    public function __construct(private string $source)
    {
    }

    public function read(string $id): string
    {
        ($this->database ??= new PDO($this->source))->exec('DELETE FROM items');
        return parent::read($id);
    }

    public function write(string $id, string $data): bool
    {
        $this->database->exec('DELETE FROM items');
        return parent::write($id, $data);
    }
}

$start = fn () => session_start(['save_path' => dirname(substr($source, strlen('sqlite:')))]);
$instance = new Scope\Instance();
$instance->run(fn () => session_set_save_handler(new Handler($source), false));
$own->exec('BEGIN IMMEDIATE');
$request = new Request($start, $instance);
check("an instance's save handler suspends", $request->isWaiting());
$own->exec('COMMIT');
check('and goes on', $request->finish());

$request = new Request(fn () => [$start(), Fiber::suspend(), $_SESSION['n'] = 1], $instance);
$own->exec('BEGIN IMMEDIATE');
$request->fiber->resume();
check('it also suspends as the request ends', $request->isWaiting());
$own->exec('COMMIT');
$request->finish();

session_set_save_handler(new Handler($source), false);
check("what the root's handler opens is the root's", [request($start), request($start)], [true, true]);

final class Shared
{
    public static ?PDO $database = null;

    public static function database(): PDO
    {
        return self::$database ??= new PDO('sqlite::memory:');
    }
}

Scope\share(Shared::class);
$ask = fn () => [Shared::database()->query('SELECT 1')->fetchColumn(), suspends(fn () => usleep(1000))[0]];
check('so is what a shared class opens', [request($ask), request($ask)], [[1, false], [1, false]]);
$settings = [...loading('pdo'), ...loading('pdo_sqlite'), ...with_scope(), 'disable_classes=PDORow, PDO'];
// PHP leaks the attributes of a disabled class.
check('disabled classes are left alone', php($settings, ['-r', 'new Scope\Instance(); echo "made";'], UNCHECKED_MEMORY), 'made');
report('SQLite');
?>
--EXPECT--
SQLite: 16 checks
