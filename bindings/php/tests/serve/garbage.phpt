--TEST--
One request's garbage is not destructed as part of another, whose work started the collector
--EXTENSIONS--
session
--INI--
zend.enable_gc=1
log_errors=1
error_log=
--FILE--
<?php
require __DIR__ . '/server.inc';
require __DIR__ . '/../child.inc';

final class Garbage
{
    public static int $count = 0;
    private self $self;

    public function __construct(private Closure $action)
    {
        $this->self = $this;
    }

    public function __destruct()
    {
        self::$count++;
        ($this->action)();
    }
}

function work_until_collected(): void
{
    for ($runs = gc_status()['runs']; gc_status()['runs'] === $runs;) {
        $cycle = new stdClass();
        $cycle->self = $cycle;
    }
}

ini_set('session.save_path', $folder = temporary_folder());
ini_set('error_log', "$folder/log");
$actions = [
    'writes' => function () {
        setcookie('user', 'secret');
        $_SESSION['user'] = 'secret';
        echo 'secret';
    },
    'closes' => session_write_close(...),
    'throws' => fn () => throw new Exception('secret'),
    'exits' => fn () => exit('secret'),
];
foreach ($actions as $name => $action) {
    serve(fn () => new Garbage($action));
    $client = new Client();
    finish(begin(function () {
        session_start(['cache_limiter' => '']);
        work_until_collected();
        echo json_encode([Garbage::$count, $_SESSION, session_status() === PHP_SESSION_ACTIVE]);
    }, $client, ['HTTP_COOKIE' => 'PHPSESSID=other']));
    $client->show($name);
}
echo 'logged: ', substr_count(file_get_contents("$folder/log"), 'Uncaught Exception: secret'), "\n";

serve(function () {
    new Garbage(fn () => print 'in the scope that asks');
    gc_collect_cycles();
})->show('on request');

// The collector must not be shown the handler that is half freed when it starts.
serve(function () {
    $many = array_map(fn () => new stdClass(), range(0, gc_status()['threshold']));
    set_exception_handler([new ArrayObject([...$many, null]), 'append']);
    gc_collect_cycles();
    $runs = gc_status()['runs'];
    $suspect = Scope::getCurrent();
    $suspect = null;
    restore_exception_handler();
    echo gc_status()['runs'] - $runs;
})->show('while freeing');
?>
--EXPECT--
writes: 200 [] [1,[],true]
closes: 200 [] [2,[],true]
throws: 200 [] [3,[],true]
exits: 200 [] [4,[],true]
logged: 1
on request: 200 [] in the scope that asks
while freeing: 200 [] 1
