<?php

// Usage: fatal.inc KIND PLACE. Fails one request beside another, and says what became of both.

require __DIR__ . '/../server.inc';

[, $kind, $place] = $argv;
ini_set('error_log', $log = tempnam(session_save_path(), 'log'));

final class OnDestruct
{
    public $cycle;

    public function __construct(private Closure $action)
    {
    }

    public function __destruct()
    {
        ($this->action)();
    }
}

function fail(): void
{
    $held = new OnDestruct(function () {
        $GLOBALS['released'] = true;
        echo 'never shown';
    });
    $steps = function () {
        try {
            yield strlen(match ($GLOBALS['kind']) {
                'user' => trigger_error('stop', E_USER_ERROR),
                'declare' => eval('function fail() {}'),
                'compile' => eval('function half() { foreach ([1] as $a) { $a?->b(fn () => function ($c, $c) {}); } }'),
                'link' => eval('class Child extends ArrayObject implements Stringable, JsonSerializable {}'),
                'autoload' => [spl_autoload_register(fn () => eval('function fail() {}')), new Missing()],
                'allocate' => str_repeat(PHP_EOL, 40 << 20),
                'oversize' => sprintf('%200000000d', 1),
                'grow' => (function () {
                    for ($list = [];; $list[] = str_repeat(PHP_EOL, 1000)) {
                    }
                })(),
            });
        } finally {
            echo 'never run';
        }
    };
    array_map(fn () => ($GLOBALS['steps'] = $steps())->current(), [1]);
}

$neighbour = begin(function () {
    $own = new OnDestruct(fn () => print ', destructed');
    Fiber::suspend();
    try {
        echo eval('class Fresh extends ArrayObject {} return "fine";'), function_exists('half') ? ' with half' : '';
    } finally {
        echo ', finally';
    }
}, $beside = new Client());

Scope\on_stop(fn ($scope, $fiber) => print $fiber === $GLOBALS['failing'] ? 'told ' : 'told of another ');
$later = fn () => null;
$failing = begin(function () use ($place, &$later) {
    if ($place === 'session') {
        session_set_save_handler(new class extends SessionHandler {
            public function write($id, $data): bool
            {
                fail();
            }
        }, false);
    }
    session_id($GLOBALS['id'] = 'id' . getmypid());
    session_start();
    $_SESSION['written'] = true;
    register_shutdown_function(fn () => print ', shutdown ' . ((error_get_last()['type'] ?? 0) & ~E_DEPRECATED));
    ob_start();
    echo 'before';
    $cycle = function () {
        $garbage = new OnDestruct(fail(...));
        $garbage->cycle = $garbage;
    };
    match ($place) {
        'handler' => fail(),
        'child' => (new Fiber(fail(...)))->start(),
        'later child' => $later = (new Fiber(fail(...)))->start(...),
        'callback' => $later = Scope::getCurrent()->bind(fail(...)),
        'generator' => $later = (fn () => yield fail())()->current(...),
        'destructor' => new OnDestruct(fail(...)) && true,
        'collector' => [$cycle(), gc_collect_cycles()],
        'shutdown' => [register_shutdown_function(fail(...)), register_shutdown_function(fn () => print 'never')],
        'output' => ob_start(fail(...)),
        'dropped fiber' => (new Fiber(function () {
            try {
                Fiber::suspend();
            } finally {
                fail();
            }
        }))->start(),
        'header callback' => header_register_callback(fail(...)),
        'session' => null,
    };
    Fiber::suspend();
    echo ', after';
}, $client = new Client());
$later();
finish($failing, $neighbour);
unset($steps);

echo substr_count(file_get_contents($log), 'Fatal error') === 1 ? 'logged' : file_get_contents($log);
echo " $client->status \"$client->body\" ", filesize(session_save_path() . "/sess_$id") ? 'saved' : 'lost';
echo $beside->status === 200 && $beside->body === 'fine, finally, destructed' ? '' : " neighbour: $beside->body";
echo isset($released) || in_array($kind, ['allocate', 'oversize', 'grow']) ? '' : ' held on';
echo Scope\is_retiring() ? ', retires' : ', goes ' . serve(fn () => print 'on')->body, "\n";
