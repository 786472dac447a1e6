<?php

// What holds for every kind of connection.

require_once __DIR__ . '/waits.inc';
require_once __DIR__ . '/daemons.inc';

final class Driver
{
    public function __construct(
        public readonly string $name,
        public readonly Daemon $server,
        // Takes whether to be persistent.
        public readonly Closure $connect,
        // Has the server send a word back on a connection. It throws, or returns anything else, if that fails.
        public readonly Closure $echo,
        public readonly ?Closure $close = null,
        public readonly ?Closure $begin = null,
    ) {
    }

    public function connect(bool $persists = false): mixed
    {
        return ($this->connect)($persists);
    }

    public function echo(mixed $connection, string $word): mixed
    {
        return @($this->echo)($connection, $word);
    }

    // An instance, and a connection of its own that has been used.
    public function connected(bool $persists = false): array
    {
        $instance = new Scope\Instance();
        return [$instance, request(function () use ($persists) {
            $this->echo($connection = $this->connect($persists), 'hello');
            return $connection;
        }, $instance)];
    }

    // Starts a request while the server is frozen.
    public function stalled(Closure $handler, ?Scope\Instance $instance = new Scope\Instance()): Request
    {
        $this->server->freeze();
        $request = new Request($handler, $instance);
        $this->server->thaw();
        return $request;
    }
}

function try_overlapping(Driver $driver, bool $persists): void
{
    $words = ['a', 'b', 'c', 'd'];
    foreach (['new', 'pooled'] as $round) {
        $driver->server->freeze();
        $requests = array_map(fn ($word) => new Request(fn () => $driver->echo($driver->connect($persists), $word)), $words);
        check("$round connections wait together", array_map(fn ($request) => $request->isWaiting(), $requests), [true, true, true, true]);
        $driver->server->thaw();
        check("$round connections get their own answers", array_map(fn ($request) => $request->finish(), $requests), $words);
    }
}

function try_siblings(Driver $driver): void
{
    [$instance, $connection] = $driver->connected();
    $ask = fn ($connection, $word) => new Child(fn () => [$driver->echo($connection, $word), $driver->echo($connection, "$word$word")]);
    check('fibers take turns', $driver->stalled(function () use ($ask, $connection) {
        return array_map(fn ($child) => $child->join(), [$ask($connection, 'a'), $ask($connection, 'b'), $ask($connection, 'c')]);
    }, $instance)->finish(), [['a', 'aa'], ['b', 'bb'], ['c', 'cc']]);

    check('fibers take turns at persistent connections', $driver->stalled(function () use ($driver) {
        $ask = fn ($word) => new Child(fn () => $driver->echo($driver->connect(true), $word));
        return array_map(fn ($child) => $child->join(), [$ask('a'), $ask('b'), $ask('c')]);
    })->finish(), ['a', 'b', 'c']);

    check('code that cannot wait for its turn is refused', $driver->stalled(function () use ($ask, $driver, $connection) {
        $child = $ask($connection, 'a');
        $foreign = new Fiber(fn () => outcome(fn () => $driver->echo($connection, 'b')));
        $foreign->start();
        return [$foreign->getReturn(), $child->join()];
    }, $instance)->finish(), [BUSY, ['a', 'aa']]);

    if ($driver->close) {
        check('closing waits for its turn', $driver->stalled(function () use ($ask, $driver, $connection) {
            $child = $ask($connection, 'a');
            ($driver->close)($connection);
            return $child->result;
        }, $instance)->finish(), ['a', 'aa']);
    }
}

function try_ownership(Driver $driver): void
{
    foreach ([false, true] as $persists) {
        [$instance, $connection] = $driver->connected($persists);
        check('another instance is refused', request(fn () => $driver->echo($connection, 'x')), FOREIGN);
        check('a request without one is refused', request(fn () => $driver->echo($connection, 'x'), null), FOREIGN);
        $driver->server->freeze();
        $requests = [
            new Request(fn () => $driver->echo($connection, 'kept'), $instance),
            new Request(fn () => $driver->echo($driver->connect($persists), 'other')),
        ];
        $driver->server->thaw();
        check('one that is kept is not lent', array_map(fn ($request) => $request->finish(), $requests), ['kept', 'other']);
        check('the owner goes on', request(fn () => $driver->echo($connection, 'y'), $instance), 'y');
    }

    $instance = new Scope\Instance();
    $connection = $instance->run(fn () => $driver->connect());
    $request = $driver->stalled(fn () => $driver->echo($connection, 'boot'), $instance);
    check("what boot opens is the instance's", [$request->isWaiting(), $request->finish()], [true, 'boot']);

    $shared = $driver->connect();
    $request = new Request(fn () => [$driver->echo($shared, 'root'), usleep(1000)]);
    check("after the root's connection nothing suspends", [$request->isWaiting(), $request->finish()], [false, ['root', null]]);
    check('the next request suspends again', request(fn () => suspends(fn () => usleep(1000)), $request->instance), [true, null]);
}

function try_transactions(Driver $driver): void
{
    [$instance, $connection] = $driver->connected();
    check('an instance that ends cleanly is reusable', $instance->isReusable());
    request(fn () => ($driver->begin)($connection), $instance);
    check('an open transaction spoils it', $instance->isReusable(), false);

    $shared = $driver->connect();
    $holder = new Request(fn () => [($driver->begin)($shared), Fiber::suspend()]);
    check("a request stays out of another's transaction", request(fn () => $driver->echo($shared, 'x')), IN_TRANSACTION);
    check('so does the server', outcome(fn () => $driver->echo($shared, 'x')), IN_TRANSACTION);
    $holder->fiber->resume();
    check("one left on the root's connection spoils too", $holder->instance->isReusable(), false);
    $next = new Request(fn () => $driver->echo($shared, 'x'));
    check('and is rolled back', [$next->finish(), $next->instance->isReusable()], ['x', true]);
}

function try_cancelling(Driver $driver, bool $persists): void
{
    [$instance, $connection] = $driver->connected($persists);
    $driver->server->freeze();
    $connecting = new Request(fn () => $driver->echo($driver->connect($persists), 'early'));
    $asking = new Request(fn () => $driver->echo($connection, 'stale'), $instance);
    Scope\cancel($connecting->scope);
    Scope\cancel($asking->scope);
    check('cancelling gets calls out', [$connecting->finish(), $asking->finish()], [CANCELLED, CANCELLED]);
    $driver->server->thaw();
    $connection = null;
    check('the next borrower gets its own answer', request(fn () => $driver->echo($driver->connect($persists), 'own')), 'own');

    [$instance, $connection] = $driver->connected($persists);
    $driver->server->freeze();
    [$cancelled, $next] = request(function () use ($driver, $connection) {
        $child = ($scope = new Scope())->run(fn () => new Child(fn () => $driver->echo($connection, 'stale')));
        Scope\cancel($scope);
        $child->join();
        $driver->server->thaw();
        return [$child->result, outcome(fn () => $driver->echo($connection, 'next'))];
    }, $instance);
    check('an answer that was not waited for reaches nobody', [$cancelled, $next !== 'stale'], [CANCELLED, true]);

    [$instance, $connection] = $driver->connected($persists);
    $driver->server->freeze();
    $request = new Request(function () use ($driver, $connection, &$child) {
        $child = new Child(fn () => $driver->echo($connection, 'left'));
    }, $instance);
    $request->finish();
    $driver->server->thaw();
    check('what a request leaves waiting is unwound', $child->result, CANCELLED);
}

function try_blocking_too_long(Driver $driver): void
{
    $shared = $driver->connect();
    $driver->echo($shared, 'hello');
    $other = new Request(Fiber::suspend(...));
    $driver->server->freeze();
    $answer = request(function () use ($driver, $shared) {
        ini_set('scope.blocking_timeout', '0.02');
        ini_set('error_log', '/dev/null');
        return $driver->echo($shared, 'never');
    });
    $driver->server->thaw();
    $other->fiber->resume();
    check('a call that has to block gives up', $answer !== 'never');
    check('its answer reaches nobody', outcome(fn () => $driver->echo($shared, 'next')) !== 'never');
}

// Each fiber checks its own answers. Only a connection whose call was cut short may fail.
function try_random_programs(Driver $driver, int $rounds): void
{
    $random = new Random\Randomizer(new Random\Engine\Mt19937((int) (getenv('SEED') ?: 1)));
    $wrong = new ArrayObject();
    $right = new ArrayObject();
    $work = function (mixed $connection, ArrayObject $state) use ($driver, $random, $wrong, $right, &$work) {
        for ($steps = $random->getInt(1, 6); $steps--;) {
            $word = 'w' . $random->getInt(0, 1 << 30);
            $scope = new Scope();
            switch ($random->getInt(0, 15)) {
                case 0:
                    $state['isCut'] = true;
                    exit;
                case 1:
                    gc_collect_cycles();
                    break;
                case 2:
                    usleep($random->getInt(0, 500));
                    break;
                case 3:
                    $state['isCut'] = true;
                    $scope->run(fn () => new Child(fn () => $work($connection, $state)));
                    Scope\cancel($scope);
                    break;
                case 4:
                case 5:
                    $state[] = new Child(fn () => $work($connection, $state));
                    break;
                case 6:
                    $cycle = new stdClass();
                    [$cycle->self, $cycle->connection] = [$cycle, $connection];
                    $connection = $driver->connect((bool) $random->getInt(0, 1));
                    break;
                default:
                    $answer = outcome(fn () => $driver->echo($connection, $word));
                    $isOthers = is_string($answer) && preg_match('/^w\d+$/', $answer);
                    $answer === $word ? $right[] = $word : ($isOthers || !$state['isCut']) && $wrong[] = $answer;
            }
        }
    };
    for ($round = 0; $round < $rounds; $round++) {
        $requests = [];
        for ($i = 0; $i < 4; $i++) {
            $state = new ArrayObject(['isCut' => false]);
            $requests[] = [$state, new Request(function () use ($driver, $random, $work, $state) {
                $work($driver->connect((bool) $random->getInt(0, 1)), $state);
                for ($i = 0; isset($state[$i]) && $random->getInt(0, 5); $i++) {
                    $state[$i]->join();
                }
                $state['isCut'] = true;
            })];
            Loop::turn(0.001);
        }
        [$state, $victim] = $requests[$random->getInt(0, 3)];
        $state['isCut'] = true;
        Scope\cancel($victim->scope);
        array_map(fn ($entry) => $entry[1]->finish(), $requests);
    }
    // What they have left may still be using the server.
    Loop::until(fn () => !Loop::$isWatching);
    check('random programs get no wrong answer', [(array) $wrong, count($right) > $rounds], [[], true]);
}

function try_driver(Driver $driver): void
{
    try_overlapping($driver, false);
    try_overlapping($driver, true);
    try_siblings($driver);
    try_ownership($driver);
    $driver->begin && try_transactions($driver);
    try_cancelling($driver, false);
    try_cancelling($driver, true);
    try_blocking_too_long($driver);
    try_random_programs($driver, (int) (getenv('ROUNDS') ?: 5));
    gc_collect_cycles();
    report($driver->name);
}

// The drivers share one server, which does not survive this.
function try_killing(Driver ...$drivers): void
{
    $connections = array_map(fn ($driver) => $driver->connected(), $drivers);
    $drivers[0]->server->freeze();
    $requests = array_map(
        fn ($driver, $own) => new Request(fn () => $driver->echo($own[1], 'lost'), $own[0]),
        $drivers,
        $connections,
    );
    $drivers[0]->server->kill();
    check('the calls wait', array_filter($requests, fn ($request) => !$request->isWaiting()), []);
    foreach ($requests as $request) {
        check('a call fails when its server dies', $request->finish() !== 'lost');
    }
    report('killed');
}

// The script is a file here that prints what calls return. It finds the server in ADDRESS.
function compare_with_cgi(string $script, string $address, string ...$extensions): void
{
    $command = [getenv('TEST_PHP_CGI_EXECUTABLE'), '-n', '-q', '-d', 'html_errors=0', '-d', 'error_reporting=-1'];
    foreach (array_merge(...array_map('loading', $extensions)) as $setting) {
        array_push($command, '-d', $setting);
    }
    $environment = ['ADDRESS' => $address] + UNCHECKED_MEMORY;
    $process = proc_open([...$command, $script], [1 => ['pipe', 'w']], $pipes, null, $environment);
    $expected = stream_get_contents($pipes[1]);
    proc_close($process);
    putenv("ADDRESS=$address");
    $request = new Request(fn () => [ini_set('html_errors', '0'), suspends(fn () => require $script)[0]][1]);
    $request->finish();
    check("$script suspends", $request->result);
    check("$script has something to say", substr_count($expected, "\n") > 3 && !str_contains($expected, 'Fatal'));
    check("$script equals php-cgi's", explode("\n", $request->client->body), explode("\n", $expected));
}

// `$code` is the start of a script that makes `$call`, which waits while the server is frozen.
function try_ending(Daemon $server, string $code, string ...$extensions): void
{
    $settings = [...array_merge(...array_map('loading', $extensions)), ...with_scope()];
    foreach (['' => '', 'exit(3);' => "exit status 3\n", 'eval("function outcome() {}");' => '~Cannot redeclare.*255\n$~s'] as $end => $expected) {
        // After a fatal error nothing unwinds the call, and what it was using is not freed.
        $environment = str_starts_with($end, 'eval') ? ['ASAN_OPTIONS' => 'detect_leaks=0'] : [];
        $script = sprintf(
            'require %s; $instance = new Scope\Instance(); $call = $instance->run(function () { %s }); request($call, $instance);'
            . '$server = unserialize(%s); $server->freeze(); $request = new Request($call, $instance); %s',
            var_export(__DIR__ . '/drivers.inc', true),
            $code,
            var_export(serialize($server), true),
            $end,
        );
        check("the worker ends with a call waiting: $end", php($settings, ['-r', $script], $environment), $expected);
        $server->freeze();
        $server->thaw();
    }
}

function pdo_driver(string $name, Daemon $server, string $source): Driver
{
    return new Driver(
        $name,
        $server,
        fn (bool $persists) => new PDO($source, options: [PDO::ATTR_PERSISTENT => $persists, PDO::ATTR_EMULATE_PREPARES => true]),
        fn (PDO $pdo, string $word) => $pdo->query("SELECT '$word'")->fetchColumn(),
        begin: fn (PDO $pdo) => $pdo->exec('BEGIN'),
    );
}

// The module's connections are each session's own. `$settings` choose it.
function try_sessions(Daemon $server, array $settings): void
{
    $instances = [new Scope\Instance(), new Scope\Instance()];
    $count = function (string $id) use ($settings, $server) {
        array_map(ini_set(...), array_keys($settings), $settings);
        session_id($id);
        session_start();
        return $_SESSION[$id] = ($_SESSION[$id] ?? 0) + 1;
    };
    foreach ([1, 2] as $visit) {
        $server->freeze();
        $requests = array_map(fn ($id, $instance) => new Request(fn () => $count($id), $instance), ['a', 'b'], $instances);
        check('reading sessions suspends', array_map(fn ($request) => $request->isWaiting(), $requests), [true, true]);
        $server->thaw();
        check('each has its own', array_map(fn ($request) => $request->finish(), $requests), [$visit, $visit]);
    }

    $request = new Request(function () use ($count, $server) {
        $visits = $count('a');
        $server->freeze();
        return $visits;
    }, $instances[0]);
    Loop::until(fn () => $request->result !== 'none');
    check('writing one as the request ends suspends', $request->isWaiting());
    $server->thaw();
    $request->finish();

    $server->freeze();
    $request = new Request(function () use ($count) {
        $child = new Child(fn () => $count('a'));
        return [session_destroy(), $child->result];
    }, $instances[0]);
    $server->thaw();
    check('fibers take turns at a session', $request->finish(), [true, 4]);

    $server->freeze();
    $request = new Request(fn () => $count('b'));
    Scope\cancel($request->scope);
    check('reading one can be cancelled', $request->finish(), CANCELLED);
    (new Request(fn () => new Child(fn () => $count('c'))))->finish();
    $server->thaw();
    check('that leaves it as it was', request(fn () => $count('b')), 3);
    report('sessions');
}
